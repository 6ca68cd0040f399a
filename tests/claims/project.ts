import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

export const RETRY = `export function backoff(attempt: number): number {
  return Math.min(100 * 2 ** attempt, 5000);
}

export function jitter(ms: number): number {
  return ms * Math.random();
}
`;

/** A repository with a first commit, and short ways to save, edit and ask for verdicts. */
export async function project(files: Record<string, string> = { "src/retry.ts": RETRY }) {
  const box = await sandbox();
  box.commit(files);
  return {
    ...box,
    save: async (text: string, ...flags: string[]) => (await box.json(["remember", text, ...flags])).id as string,
    write: (changed: Record<string, string>) => writeFiles(box.cwd, changed),
    remove: (path: string) => rmSync(join(box.cwd, path), { recursive: true }),
    /** "status: reason" for what has failed or is in doubt, and the bare status otherwise. */
    async verdict(id: string, options = {}) {
      const { status, reason } = await box.json(["get", id], options);
      return reason && status !== "fresh" ? `${status}: ${reason}` : status;
    },
  };
}

/** A test for each case: its note is fresh on `files`, and has the expected verdict after one replacement. */
export function testChanges(files: Record<string, string>, cases: [string, string, string, string, string][]) {
  test.each(cases)("%s, when %s has %j changed to %j", async (text, path, from, to, expected) => {
    const { save, write, verdict } = await project(files);
    const id = await save(text);
    expect(await verdict(id)).toBe("fresh");
    write({ [path]: files[path].replace(from, to) });
    expect(await verdict(id)).toStartWith(expected);
  });
}
