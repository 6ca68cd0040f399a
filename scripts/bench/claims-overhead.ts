import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { benchHome, embedAll } from "./stores.ts";
import { race } from "./timing.ts";

const QUERIES = 150;

/**
 * What checking adds to a search whose every hit is a note with claims. The peer is a copy of the store in which the
 * project has no folder, so that nothing is checked and all else is the same.
 */
export async function measureOverhead(box: Sandbox, texts: string[]): Promise<void> {
  await embedAll(box);
  await using peer = await benchHome();
  mkdirSync(peer.home);
  const store = join(peer.home, "memory.sqlite3");
  using source = new Database(join(box.home, "memory.sqlite3"));
  source.run("VACUUM INTO ?", [store]);
  peer.sql("DELETE FROM places");
  const project = String(box.sql("SELECT name FROM projects")[0]?.[0]);

  const queries = texts
    .filter((_, index) => index % Math.ceil(texts.length / QUERIES) === 0)
    .map((text) => text.slice(0, 80));
  const checked = await box.mcp();
  const plain = await peer.mcp();
  const doors = {
    MCP: {
      checked: (query: string) => checked.call("search", { query }),
      plain: (query: string) => plain.call("search", { query, project }),
    },
    CLI: {
      checked: (query: string) => box.json(["search", query]),
      plain: (query: string) => peer.json(["search", query, "--project", project]),
    },
  };
  for (const [door, contenders] of Object.entries(doors)) {
    await race(queries.slice(0, 20), contenders);
    const { checked, plain } = await race(queries, contenders);
    const added = (at: "p50" | "p95"): string =>
      `${at} ${plain[at].toFixed(1)} -> ${checked[at].toFixed(1)} ms (${(100 * (checked[at] / plain[at] - 1)).toFixed(0)}%)`;
    console.log(`A search by ${door}, without and with checking: ${added("p50")}, ${added("p95")}`);
  }
}
