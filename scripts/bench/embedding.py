"""Times tokenising, inference and pooling with Python's onnxruntime, one text at a time."""

import json
import sys
import time

import numpy
import onnxruntime
from tokenizers import Tokenizer

request = json.load(sys.stdin)
with open(request["tokenizer"], encoding="utf-8") as file:
    tokenizer = Tokenizer.from_str(json.dumps({**json.load(file), "padding": None, "truncation": None})).compile()
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = request["threads"]
options.inter_op_num_threads = 1
session = onnxruntime.InferenceSession(request["weights"], options, providers=["CPUExecutionProvider"])


def embed(text):
    ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / numpy.linalg.norm(vector)


for text in request["texts"][: request["warmUp"]]:
    embed(text)
start = time.perf_counter()
for text in request["texts"]:
    embed(text)
print(json.dumps({"seconds": time.perf_counter() - start, "version": onnxruntime.__version__}))
