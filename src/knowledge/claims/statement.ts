// Checking any text against the code, with no store and no model.
import { moveFinder } from "./anchoring/moves.ts";
import { type MentionFilter, readClaims } from "./anchoring/read-claims.ts";
import type { Anchor } from "./anchors.ts";
import type { ClaimFinding } from "./checking/quick-check.ts";
import type { Wording } from "./claim.ts";
import { judge } from "./judge.ts";
import type { Tree, WorkingTree } from "./tree.ts";
import { overallVerdict, type Verdict } from "./verdict.ts";

/** A text, and the folder that its paths may be relative to. A shell command is given in backticks. */
export type Statement = Pick<Wording, "text" | "folder">;

export interface StatementVerdict extends Verdict {
  /** One for each claim. */
  findings: ClaimFinding[];
}

/**
 * Ties a statement to the tree that it was true of: a commit's, from `treeAt`, or the working tree. Trees cache what
 * they read, so anchor all the statements of one commit in a row.
 */
export async function anchorStatement(statement: Statement, tree: Tree, isWanted?: MentionFilter): Promise<Anchor> {
  const claims = await readClaims(statement, tree, isWanted);
  return { branch: null, commit: tree.commit ?? null, anchored_at: Date.now(), claims };
}

/** The full check of an anchor, without regard to branches. Pass the same tree for every statement. */
export async function judgeStatement(anchor: Anchor, tree: WorkingTree): Promise<StatementVerdict> {
  const findings: ClaimFinding[] = [];
  for (const claim of anchor.claims) findings.push({ ...(await judge(claim, tree, moveFinder(anchor, tree))), claim });
  return { ...overallVerdict(findings), findings };
}
