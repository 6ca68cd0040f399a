import { isoTime } from "../../base/time.ts";
import type { Entry } from "../../memory/entry.ts";
import { anchorFor } from "../../verify/anchoring.ts";
import { makesClaims } from "../../verify/anchors.ts";
import { type CodeChange, changesUnder } from "../../verify/changes.ts";
import { findingsOn } from "../../verify/examine.ts";
import { type Commit, commitsSince, conversationOf } from "../../verify/provenance.ts";
import { WorkingTree } from "../../verify/tree.ts";
import { checkoutOf, type Verdict, verdictsFor } from "../../verify/verdicts.ts";
import type { Context } from "../operation.ts";
import { checkContext } from "../view.ts";
import { describeClaim } from "./claiming.ts";

/** What `why` knows of an entry beyond the entry itself. */
export interface Grounds {
  verdict?: Verdict;
  session: string | null;
  /** When and where its claims were last read. */
  anchor: { at: string; branch: string | null; commit: string | null } | null;
  claims: ({ cited: string } & Verdict)[];
  commits_since: Commit[];
  changes?: CodeChange[];
}

export async function groundsOf(entry: Entry, context: Context, withChanges = false): Promise<Grounds> {
  const checking = { ...checkContext(context), thorough: true };
  const verdict = (await verdictsFor([entry], checking)).get(entry.seq);
  const session = conversationOf(context.store, entry);
  const checkout = checkoutOf(entry.project, checking);
  if (!checkout || !makesClaims(entry)) return { verdict, session, anchor: null, claims: [], commits_since: [] };
  const anchor = await anchorFor(context.store, entry, checkout);
  const tree = new WorkingTree(checkout);
  const findings = await findingsOn(anchor, tree);
  return {
    verdict,
    session,
    anchor: { at: isoTime(anchor.anchored_at), branch: anchor.branch, commit: anchor.commit },
    claims: findings.map(({ claim, status, reason }) => ({ cited: describeClaim(claim), status, reason })),
    commits_since: await commitsSince(anchor, checkout),
    changes: withChanges ? await changesUnder(anchor, findings, tree) : undefined,
  };
}
