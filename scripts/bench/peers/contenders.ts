import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXECUTABLE } from "../../../tests/support/sandbox.ts";
import type { Connection } from "../mcp-client.ts";
import { PEER_MODEL, PEERS } from "./install.ts";

/** How one memory server is started and spoken to. A handle is whatever it calls a saved text by. */
export interface Contender {
  command: string[];
  /** Readies a fresh HOME, and gives the variables to start with. */
  prepare(home: string): Record<string, string>;
  save(server: Connection, text: string, number: number): Promise<string>;
  search(server: Connection, query: string, limit: number): Promise<string[]>;
  /** Left out if the server has no tool for it. */
  remove?(server: Connection, handle: string): Promise<unknown>;
}

const json = async (answer: Promise<string>) => JSON.parse(await answer);
const matches = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? "");

function linkModel(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(PEER_MODEL, path);
}

/** It ranks the notes of one project and day as one hit, so each text is given a project of its own. */
export function dejaVu(executable: string): Contender {
  return {
    command: [executable, "mcp"],
    prepare: () => ({}),
    async save(server, text, number) {
      const project = `n${number}`;
      await server.call("remember", { text, project });
      return project;
    },
    search: async (server, query, limit) =>
      matches(await server.call("recall", { query, limit }), /^\d+\. \[deja\] (n\d+) /gm),
  };
}

export const CONTENDERS: Record<string, Contender> = {
  moorline: {
    command: [EXECUTABLE, "serve"],
    prepare: () => ({}),
    save: async (server, text) => matches(await server.call("remember", { text }), /\b([0-9a-z]{8})\b/g)[0] ?? "",
    search: async (server, query, limit) => matches(await server.call("search", { query, limit }), /^([0-9a-z]{8}) /gm),
    remove: (server, id) => server.call("forget", { id }),
  },
  mempalace: {
    command: [join(PEERS, "mempalace/bin/mempalace-mcp")],
    prepare(home) {
      linkModel(join(home, ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"));
      return { ANONYMIZED_TELEMETRY: "False" };
    },
    save: async (server, content) =>
      (await json(server.call("mempalace_add_drawer", { wing: "bench", room: "chat", content }))).drawer_id,
    search: async (server, query, limit) =>
      (await json(server.call("mempalace_search", { query, limit }))).results.map(({ drawer_id }) => drawer_id),
    remove: (server, drawer_id) => server.call("mempalace_delete_drawer", { drawer_id }),
  },
  "basic-memory": {
    command: [join(PEERS, "basic-memory/bin/basic-memory"), "mcp"],
    prepare(home) {
      const repository = join(home, "models/models--Qdrant--all-MiniLM-L6-v2-onnx");
      linkModel(join(repository, "snapshots/copy"));
      mkdirSync(join(repository, "refs"));
      writeFileSync(join(repository, "refs/main"), "copy");
      return {
        HF_HUB_OFFLINE: "1",
        BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL: "sentence-transformers/all-MiniLM-L6-v2",
        BASIC_MEMORY_SEMANTIC_EMBEDDING_CACHE_DIR: join(home, "models"),
        // Its default floor suits its default model, and would hide all-MiniLM's good matches.
        BASIC_MEMORY_SEMANTIC_MIN_SIMILARITY: "0",
      };
    },
    async save(server, content, number) {
      const note = { title: `n${number}`, content, directory: "chat", output_format: "json" };
      return (await json(server.call("write_note", note))).permalink;
    },
    search: async (server, query, page_size) =>
      (await json(server.call("search_notes", { query, page_size, output_format: "json" }))).results.map(
        ({ permalink }) => permalink,
      ),
    remove: (server, identifier) => server.call("delete_note", { identifier }),
  },
  "memory-forge": {
    command: [join(PEERS, "memory-forge/bin/memory-forge")],
    prepare: () => ({}),
    save: async (server, content) => (await json(server.call("memory_remember", { content }))).id,
    search: async (server, query, limit) =>
      matches(await server.call("memory_search", { query, limit }), /"id": "([^"]+)"/g),
    remove: (server, memory_id) => server.call("memory_forget", { memory_id }),
  },
  "server-memory": {
    command: [Bun.which("node") ?? "node", join(PEERS, "server-memory/node_modules/.bin/mcp-server-memory")],
    prepare: (home) => ({ MEMORY_FILE_PATH: join(home, "memory.jsonl") }),
    async save(server, text, number) {
      const name = `n${number}`;
      await server.call("create_entities", { entities: [{ name, entityType: "turn", observations: [text] }] });
      return name;
    },
    search: async (server, query) =>
      (await json(server.call("search_nodes", { query }))).entities.map(({ name }) => name),
    remove: (server, name) => server.call("delete_entities", { entityNames: [name] }),
  },
};
