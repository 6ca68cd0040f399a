// `check --docs`, which `setup` and the dashboard run too.
import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { type CheckOptions, checkDocuments } from "../../knowledge/claims/instructions/check.ts";
import { instructionDocuments, namedDocuments } from "../../knowledge/claims/instructions/documents.ts";
import type { Findings } from "../../knowledge/claims/instructions/finding.ts";
import { keepFindings } from "../../knowledge/claims/instructions/warnings.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import { storePath } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";

/** Checks the files at these absolute paths, or else the agents' instruction files. */
export async function checkDocs(
  checkout: Checkout | undefined,
  { home, mode }: Settings,
  { paths = [], ...options }: CheckOptions & { paths?: string[] },
): Promise<Findings> {
  if (!checkout) throw new UserError("The project's files are not on this machine. Run this in a clone of it.");
  if (!checkout.git || !Bun.which("git")) {
    const next = checkout.git ? "Install git." : `Run this in a repository, which ${checkout.root} is not.`;
    throw new UserError(`Documents are checked by their history in git. ${next}`);
  }
  const tree = new WorkingTree(checkout);
  const documents = await (paths.length > 0 ? namedDocuments(tree, paths) : instructionDocuments(tree, process.env));
  const result = await checkDocuments(documents, tree, options);
  const isWhole = paths.length === 0 && !result.unfinished;
  if (isWhole && mode === "trusted" && existsSync(storePath(home)))
    keepFindings(home, tree, result.findings, documents);
  return result;
}
