// The check that the worker runs for the brief.
import { resolve } from "node:path";
import { parseRecord } from "../../../agents/transcripts/json.ts";
import { selfCommand } from "../../../base/self.ts";
import { childEnvironment, type Settings } from "../../../base/settings.ts";
import { withCallerGitConfig } from "../../../store/projects/git-config.ts";
import type { WorkingTree } from "../tree.ts";
import { instructionDocuments } from "./documents.ts";
import type { Findings } from "./finding.ts";
import { keepFindings } from "./warnings.ts";

/** It runs after each commit, and a project may have hundreds of skills. The brief has room for only a few warnings. */
const MOST_LINES = 1500;
const LIMIT_MS = 120_000;
const GIVE_WAY_MS = 50;

/** Checks the instruction files that are read most, in another process, so that the worker stays small and responsive. */
export async function checkForBrief(
  tree: WorkingTree,
  settings: Settings,
  giveWay: () => Promise<void>,
): Promise<void> {
  const { root } = tree.checkout;
  let lines = 0;
  const documents = (await instructionDocuments(tree, process.env)).filter(({ text }) => {
    const hasRoom = lines < MOST_LINES;
    lines += text.match(/^.*\S/gm)?.length ?? 0;
    return hasRoom;
  });
  if (documents.length === 0) return;
  const paths = documents.map(({ path }) => resolve(root, path));
  const child = Bun.spawn([...selfCommand(), "check", "--docs", "--json", "--project", root, ...paths], {
    cwd: "/",
    env: withCallerGitConfig(childEnvironment(settings)),
    stdio: ["ignore", "pipe", "ignore"],
    timeout: LIMIT_MS,
  });
  const output = child.stdout.text();
  while ((await Promise.race([child.exited, Bun.sleep(GIVE_WAY_MS)])) === undefined) await giveWay();
  const { findings }: Partial<Findings> = parseRecord(await output) ?? {};
  if (findings) keepFindings(settings.home, tree, findings, documents);
}
