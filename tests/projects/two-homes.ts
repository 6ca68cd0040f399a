import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { holders, PATIENT } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

export const ROUTE = '[homes]\n"~/work" = "~/.moorline-work"\n';

/** One user twice: in a personal folder with the main home, and in the repository ~/work/ledger with its own. */
export async function twoHomes({ mainHome = "" } = {}) {
  const user = await sandbox({ env: { ...PATIENT, ...(mainHome && { MOORLINE_HOME: join(tempFolder(), mainHome) }) } });
  writeFiles(user.home, { "config.toml": ROUTE });
  await user.json(["status"]);
  const cwd = user.commit({ "README.md": "Books" }, join(user.userHome, "work/ledger"));
  // This one only looks into the routed store, and stops its worker at the end.
  const routed = await sandbox({ env: { MOORLINE_HOME: join(user.userHome, ".moorline-work") } });
  const work: Sandbox = {
    ...user,
    cwd,
    home: routed.home,
    sql: routed.sql,
    filesHolding: routed.filesHolding,
    run: (args, options) => user.run(args, { cwd, ...options }),
    json: (args, options) => user.json(args, { cwd, ...options }),
    found: (query, flags, options) => user.found(query, flags, { cwd, ...options }),
    mcp: (args, options) => user.mcp(args, { cwd, ...options }),
  };

  async function expectNothingInMain(...texts: string[]) {
    for (const text of [...texts, "work/ledger"]) expect([text, await holders(user, text)]).toEqual([text, []]);
    expect(existsSync(join(user.home, "hooks.log"))).toBe(false);
  }
  return { user, work, expectNothingInMain };
}
