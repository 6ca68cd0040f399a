// Git has the history of a shared note only once its file is committed. Until then, replacing its text must lose nothing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { git } from "../../store/projects/git.ts";
import { parseFrontMatter } from "../exchange/front-matter.ts";

export function isCommitted(root: string, copy: Entry): boolean {
  const committed = git(root, ["cat-file", "blob", `HEAD:./${copy.source}`]);
  return committed?.replaceAll("\r\n", "\n") === fileOf(root, copy).replaceAll("\r\n", "\n");
}

/** Throws if the file has text that neither git nor its copy has: a part that was redacted, or an edit made just now. */
export function refuseLosingText(root: string, copy: Entry): void {
  if (parseFrontMatter(fileOf(root, copy)).body === copy.text || isCommitted(root, copy)) return;
  throw new UserError(
    `Nothing was changed: the file of ${shortId(copy.id)} has uncommitted text that memory does not hold, such as a secret ` +
      `or a <private> part, and that would be lost. Change ${oneLine(copy.source ?? "")} by hand.`,
  );
}

function fileOf(root: string, { source }: Entry): string {
  return readFileSync(join(root, source ?? ""), "utf8");
}
