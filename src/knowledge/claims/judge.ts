import type { FindMoved } from "./anchor-context.ts";
import { type Claim, hasBecomeReadable, kindOf } from "./kinds/all.ts";
import { judgeLeftOut } from "./sparse.ts";
import type { Tree } from "./tree.ts";
import type { Finding } from "./verdict.ts";

/** For a full check that need not know where a missing target went. */
export const IGNORE_MOVES: FindMoved = async () => undefined;

/** Whether one claim holds in the tree. Without `findMoved` it is the quick check, with no parser and no git. */
export async function judge(claim: Claim, tree: Tree, findMoved?: FindMoved): Promise<Finding> {
  if (claim.invented) return { status: "contradicted", reason: `${claim.cited} was made up by the model` };
  // Validating it takes zod, so that is left to the full check.
  if (hasBecomeReadable(claim)) {
    return { status: "unchecked", reason: "one of its claims is not checked yet", isProvisional: true };
  }
  return (await judgeLeftOut(claim, tree, Boolean(findMoved))) ?? kindOf(claim).judge(claim, tree, findMoved);
}
