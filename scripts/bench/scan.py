"""Times FAISS's exact inner-product search on one thread, one query at a time."""

import json
import sys
import time

import faiss
import numpy

request = json.load(sys.stdin)
dimensions = request["dimensions"]
packed = numpy.fromfile(request["passages"], dtype=[("scale", "<f4"), ("codes", "i1", dimensions)])
queries = numpy.array(request["queries"], dtype=numpy.float32)

faiss.omp_set_num_threads(1)
index = faiss.IndexFlatIP(dimensions)
index.add(packed["codes"] * packed["scale"][:, None])

shortlists = [index.search(query[None], request["shortlist"])[1][0].tolist() for query in queries]
milliseconds = []
for query in queries:
    start = time.perf_counter()
    index.search(query[None], request["top"])
    milliseconds.append((time.perf_counter() - start) * 1000)
print(json.dumps({"milliseconds": milliseconds, "shortlists": shortlists, "version": faiss.__version__}))
