// Which of a statement's failed claims make it wrong. A document has hundreds of statements that nobody will confirm
// one by one, so a claim that may well still hold is no finding.
import type { Anchor } from "../anchors.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { anchorStatement, judgeStatement, type Statement } from "../statement.ts";
import type { WorkingTree } from "../tree.ts";

export async function failuresOf(statement: Statement, anchor: Anchor, tree: WorkingTree): Promise<ClaimFinding[]> {
  const { findings } = await judgeStatement(anchor, tree);
  const failed = findings.filter(({ status, movedTo }) => status === "contradicted" || (status === "stale" && movedTo));
  if (failed.length === 0) return [];
  const today = await anchorStatement(statement, tree);
  return failed.filter(
    ({ claim }) => !today.claims.some(({ kind, cited }) => kind === claim.kind && cited === claim.cited),
  );
}
