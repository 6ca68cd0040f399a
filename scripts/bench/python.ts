import { join } from "node:path";
import { $ } from "bun";

const VENV = join(import.meta.dir, "../../.cache/python");
const PEERS = ["faiss-cpu==1.16.1", "numpy==2.4.6", "onnxruntime==1.32.0", "tokenizers==1.0.0"];

/** The interpreter of a virtual environment that holds the pinned peers. It is made on first use. */
export async function peerPython(): Promise<string> {
  const python = join(VENV, "bin/python");
  const stamp = Bun.file(join(VENV, "peers.txt"));
  if ((await stamp.exists()) && (await stamp.text()) === PEERS.join("\n")) return python;
  await $`python3 -m venv ${VENV} && ${python} -m pip install --quiet ${PEERS} 1>&2`;
  await stamp.write(PEERS.join("\n"));
  return python;
}

/** Runs a script from this folder, which reads one JSON document and prints one. */
export async function askPeer<Answer>(script: string, request: unknown): Promise<Answer> {
  const python = await peerPython();
  const env = { PATH: process.env.PATH, HOME: VENV, ORT_DISABLE_TELEMETRY: "1", OPENBLAS_NUM_THREADS: "1" };
  return $`${python} ${join(import.meta.dir, script)} < ${Response.json(request)}`.env(env).json();
}
