// Checks documents against the code. Each statement is a note, saved at the commit that last wrote it.
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { clip, oneLine } from "../../../base/text.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { lastPart } from "../claim.ts";
import { gitList } from "../git.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import type { WorkingTree } from "../tree.ts";
import { overallVerdict } from "../verdict.ts";
import { originsOf, shallowCommits } from "./blame.ts";
import { breakingCommit } from "./breaking-commit.ts";
import type { Document } from "./documents.ts";
import { failuresOf } from "./failures.ts";
import type { BreakingCommit, Findings, LineFinding } from "./finding.ts";
import { absentFrom, lostNames, namesIn, packagesIn } from "./lost-names.ts";
import { meaningOf } from "./meaning.ts";
import type { Passage } from "./passage.ts";
import { passagesOf } from "./passages.ts";
import { statementOf } from "./statements.ts";

const TEXT_CHARS = 400;

interface Written {
  document: Document;
  passage: Passage;
  commit: string;
}

export interface CheckOptions {
  progress?(message: string): void;
  /** No further statement is begun after this, in `performance.now()` milliseconds. */
  deadline?: number;
}

export async function checkDocuments(
  documents: Document[],
  tree: WorkingTree,
  { progress, deadline = Infinity }: CheckOptions = {},
): Promise<Findings> {
  const { checkout } = tree;
  const files = documents.map(({ path }) => path);
  const result: Findings = { findings: [], files, statements: 0, without_history: 0, unfinished: false };
  const isLate = (): boolean => {
    result.unfinished ||= performance.now() > deadline;
    return result.unfinished;
  };
  const cutOff = shallowCommits(checkout);
  const written: Written[] = [];
  for (const document of documents) {
    if (isLate()) break;
    const origins = await originsOf(document, checkout);
    for (const passage of passagesOf(document.text)) {
      const ofLines = origins?.slice(passage.line - 1, passage.lastLine).filter((each) => each !== undefined);
      const commit = ofLines?.sort((a, b) => b.time - a.time)[0]?.commit;
      result.statements++;
      if (commit ? cutOff.has(commit) : !origins || cutOff.size > 0) result.without_history++;
      if (commit) written.push({ document, passage, commit });
    }
  }

  const absent = await absentFrom(
    tree,
    written.flatMap(({ passage: { text } }) => [...namesIn(text), ...packagesIn(text)]),
  );
  const causes = new Map<string, BreakingCommit | undefined>();
  let done = 0;
  for (const [commit, group] of Map.groupBy(written, (each) => each.commit)) {
    const then = isLate() ? undefined : await treeAt(checkout, commit);
    for (const each of group) {
      if (!then || isLate()) break;
      progress?.(`${++done} of ${written.length} statements checked`);
      const statement = await statementOf(each.passage, each.document, then);
      if (!statement) continue;
      const meaning = meaningOf(each.passage, await lostNames(statement.text, then, tree, absent), absent);
      const finding = await findingOn(each, await failuresOf(statement, meaning, then, tree), tree, causes);
      if (finding) result.findings.push(finding);
    }
  }
  result.findings.sort((a, b) => files.indexOf(a.path) - files.indexOf(b.path) || a.line - b.line);
  return result;
}

async function findingOn(
  { document, passage, commit }: Written,
  failures: ClaimFinding[],
  tree: WorkingTree,
  causes: Map<string, BreakingCommit | undefined>,
): Promise<LineFinding | undefined> {
  const { status, reason = "" } = overallVerdict(failures);
  const worst = failures.find((each) => each.status === status);
  if (!worst) return undefined;
  const lines = document.text.split("\n").slice(passage.line - 1, passage.lastLine);
  const { cited } = worst.claim;
  const name = cited.includes("/") ? cited.slice(cited.lastIndexOf("/") + 1) : lastPart(cited);
  const offset = Math.max(
    lines.findIndex((line) => line.includes(name)),
    0,
  );
  // Many lines fail for one reason.
  if (!causes.has(reason)) causes.set(reason, await breakingCommit(worst, commit, tree.checkout));
  const broke = causes.get(reason);
  // If it holds at HEAD, it may have moved to a file that is only left out here.
  if (!broke && (await isSparse(tree))) return undefined;
  return {
    path: document.path,
    line: passage.line + offset,
    status: status === "stale" ? status : "contradicted",
    reason: safe(reason),
    text: safe(passage.text),
    written_in: commit,
    broken_by: broke ? { ...broke, subject: safe(broke.subject) } : null,
    about: [...new Set(failures.flatMap(({ claim }) => claim.targets.map(({ path }) => path)))],
  };
}

async function isSparse({ checkout }: WorkingTree): Promise<boolean> {
  return (await gitList(checkout, ["config", "--bool", "core.sparseCheckout"]))?.[0] === "true";
}

/** Findings go to CI logs and to agents. */
function safe(text: string): string {
  return clip(oneLine(redactSecrets(text).text), TEXT_CHARS);
}
