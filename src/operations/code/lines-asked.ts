// Reads `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`. It needs no index, so it works on any file of the checkout.
import { readFileSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { expandTilde, isWithin, physicalPath } from "../../base/paths.ts";
import { isSecretFile } from "../../base/redact/secret-files.ts";
import { count, quoted } from "../../base/text.ts";
import type { Asked } from "../../knowledge/authorship/origins.ts";
import { gitList } from "../../knowledge/claims/git.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Context } from "../operation.ts";
import { requireCheckout } from "./index-tree.ts";

const MAX_BYTES = 2 << 20;
/** Compilers add a column, and links to code hosts write `#L12-L20`. */
const LINES = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?:?$/s;

export async function linesAsked(given: string, context: Context): Promise<Asked> {
  const checkout = requireCheckout(context);
  const [, written = given.trim(), from, to = from] = LINES.exec(given.trim()) ?? [];
  const full = await findFile(written, context.cwd, checkout);
  const path = relative(checkout.root, full);
  if (isSecretFile(path)) throw new UserError(`${path} is a secret file, so no record of what wrote it is kept.`);
  const content = statSync(full).size <= MAX_BYTES ? readFileSync(full, "utf8") : undefined;
  if (content === undefined || content.includes("\0")) {
    throw new UserError(`${path} is binary or over ${MAX_BYTES >> 20} MB. See its commits with \`git log\`.`);
  }
  const text = content.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const length = text ? text.replace(/\n$/, "").split("\n").length : 0;
  const [first, last] = from ? [Number(from), Math.min(Number(to), length)] : [1, length];
  if (from && (first < 1 || first > last)) {
    throw new UserError(`${path} has ${count(length, "line")}. Give one of them, or a range such as 1-${length}.`);
  }
  return { project: context.workspace.project()?.seq, checkout, path, text, first, last };
}

/** Relative to the caller's folder, else to the root, else the end of one tracked file's path. */
async function findFile(written: string, cwd: string, checkout: Checkout): Promise<string> {
  const inPlace = [cwd, checkout.root].map((base) => physicalPath(resolve(base, expandTilde(written, process.env))));
  const isOurFile = (path: string): boolean =>
    isWithin(checkout.root, path) && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  const found = inPlace.find(isOurFile);
  if (found) return found;
  const tracked = (checkout.git && (await gitList(checkout, ["ls-files", "-z"]))) || [];
  const ending = tracked.filter((path) => path.endsWith(`/${written}`));
  const [only, other] = ending.map((path) => physicalPath(resolve(checkout.root, path))).filter(isOurFile);
  if (only && !other) return only;
  const advice = only ? `Give more of its path, such as ${ending.slice(0, 3).join(" or ")}` : "Check the path";
  const cause = only ? `ends ${count(ending.length, "path")}` : `is not a file in ${checkout.root}`;
  throw new UserError(`${quoted(written, 200)} ${cause}. ${advice}.`);
}
