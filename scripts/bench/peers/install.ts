import { existsSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { SETTINGS } from "../../../src/base/setting-table.ts";

export const PEERS = join(import.meta.dir, "../../../.cache/peers");
/** The float32 all-MiniLM, for the peers that would fetch it from a host of their own. */
export const PEER_MODEL = join(PEERS, "all-MiniLM-L6-v2");

const PYTHON_PACKAGES = {
  mempalace: ["mempalace==3.11.0", "tokenizers<1"],
  "basic-memory": ["basic-memory==0.24.1"],
  "memory-forge": ["memory-forge-mcp==0.1.0", "mcp<2"],
};
const SERVER_MEMORY = { "@modelcontextprotocol/server-memory": "2026.8.31" };
const MODEL_FILES = [
  "onnx/model.onnx",
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "vocab.txt",
];

/** The only step that uses the network. It needs `uv`, and does nothing twice. */
export async function installPeers(): Promise<void> {
  for (const [name, packages] of Object.entries(PYTHON_PACKAGES)) {
    const folder = join(PEERS, name);
    await $`uv venv --quiet --allow-existing --python 3.12 ${folder}`;
    // Without compiled bytecode, Python peers would seem slower to start than they are.
    await $`uv pip install --quiet --compile-bytecode --python ${join(folder, "bin/python")} ${packages}`;
  }
  await Bun.write(join(PEERS, "server-memory/package.json"), JSON.stringify({ dependencies: SERVER_MEMORY }));
  await $`${process.execPath} install --silent`.cwd(join(PEERS, "server-memory"));

  const hub = process.env.HF_ENDPOINT || SETTINGS.hub.fallback;
  for (const file of MODEL_FILES) {
    const path = join(PEER_MODEL, file.replace("onnx/", ""));
    if (existsSync(path)) continue;
    const response = await fetch(`${hub}/Xenova/all-MiniLM-L6-v2/resolve/main/${file}`);
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    await Bun.write(path, await response.bytes());
  }
}
