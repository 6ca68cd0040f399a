import { isoTime } from "../../base/time.ts";
import { anchorFor } from "../../knowledge/claims/anchoring/anchor-note.ts";
import { type CodeChange, diffsOf } from "../../knowledge/claims/checking/diffs.ts";
import { findingsOn } from "../../knowledge/claims/checking/full-check.ts";
import { lastRun } from "../../knowledge/claims/commands/runs.ts";
import { judgeEvidence } from "../../knowledge/claims/commands/verdicts.ts";
import { describeClaim } from "../../knowledge/claims/kinds/all.ts";
import { makesClaims } from "../../knowledge/claims/notes.ts";
import { type Commit, commitsSince, conversationOf } from "../../knowledge/claims/provenance.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import type { Verdict } from "../../knowledge/claims/verdict.ts";
import { checkoutOf, verdictsFor } from "../../knowledge/claims/verdicts.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Context } from "../operation.ts";
import { checkContext } from "../view.ts";

/** What `why` shows besides the entry itself. */
export interface Provenance {
  verdict?: Verdict;
  session: string | null;
  /** When and where its claims were last read. */
  anchor: { at: string; branch: string | null; commit: string | null } | null;
  claims: ({ cited: string } & Verdict)[];
  commits_since: Commit[];
  changes?: CodeChange[];
  /** What its command printed when it was last run here. */
  output?: string;
}

export async function provenanceOf(entry: Entry, context: Context, withChanges = false): Promise<Provenance> {
  const checking = { ...checkContext(context), thorough: true };
  const verdict = (await verdictsFor([entry], checking)).get(entry.seq);
  const session = conversationOf(context.store, entry);
  const checkout = checkoutOf(entry.project, checking);
  const tree = checkout && new WorkingTree(checkout);
  const evidence = await judgeEvidence(entry, tree, checking);
  const ran = evidence ? [{ cited: entry.verify ?? "its run", ...evidence }] : [];
  const output = lastRun(context.store, entry, checkout?.root)?.output;
  if (!tree || !makesClaims(entry)) return { verdict, session, anchor: null, claims: ran, commits_since: [], output };
  const anchor = await anchorFor(context.store, entry, checkout);
  const findings = await findingsOn(anchor, tree);
  return {
    verdict,
    session,
    anchor: { at: isoTime(anchor.anchored_at), branch: anchor.branch, commit: anchor.commit },
    claims: [...ran, ...findings.map(({ claim, status, reason }) => ({ cited: describeClaim(claim), status, reason }))],
    output,
    commits_since: await commitsSince(anchor, checkout),
    changes: withChanges ? await diffsOf(anchor, findings, tree) : undefined,
  };
}
