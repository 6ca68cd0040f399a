import type { Store } from "../../store/db/store.ts";
import type { Draft, Entry } from "../../store/entries/entry.ts";
import { isLearnt, LEARNT_TAG, RULE_SOURCE } from "../../store/entries/learnt.ts";
import { appendRevision } from "../../store/entries/revisions.ts";
import { insertEntries, updateEntries } from "../../store/entries/rows.ts";
import { supersede } from "../../store/entries/supersede.ts";
import { wasPurged } from "../../store/entries/tombstones.ts";
import { wordingsOf } from "../../store/entries/wordings.ts";
import { conflictsOnSave } from "../graph/conflicts.ts";
import { areContrary, covers, gistOf } from "./gist.ts";
import type { Said } from "./habits.ts";
import { preferencesOf } from "./preferences.ts";

const AUTHOR = "moorline";
const MAX_IMPORTANCE = 5;

interface Heard {
  id: string;
  message: Said;
  quote: string;
  importance: number;
}

/**
 * Stores a rule, unless it is known or was forgotten. A backfill reads the newest conversations first, so it goes by
 * when things were said, and not by the order in which they come. Must run in a transaction.
 */
export function keepRule(store: Store, { id, message, quote, importance }: Heard): void {
  const { project, session, created_at } = message;
  const origin = { author: AUTHOR, source: RULE_SOURCE + message.id, session, created_at };
  const draft: Draft = { id, project, kind: "preference", text: quote, tags: [LEARNT_TAG], importance, ...origin };
  if (wasPurged(store, draft) || store.value("SELECT 1 FROM entries WHERE id = ?", id)) return;

  const gist = gistOf(quote);
  const known = preferencesOf(store, project).filter(({ state }) => state !== "superseded");
  const contrary = known.filter(
    (rule) => rule.state === "active" && isLearnt(rule) && areContrary(gist, gistOf(rule.text)),
  );
  if (contrary.some(({ updated_at }) => updated_at > created_at)) return;
  // A rule that the user reworded still stands for the words that it was learnt in.
  const wordings = (rule: Entry): string[] =>
    rule.session && !isLearnt(rule) ? wordingsOf(store, rule).map(({ text }) => text) : [rule.text];
  const same = known.find((rule) => wordings(rule).some((text) => covers(gistOf(text), gist)));
  if (same && (same.state !== "active" || !isLearnt(same))) return;

  const rule = same ? strengthen(store, same, created_at) : create(store, draft);
  for (const older of contrary) supersede(store, older, rule, AUTHOR);
  if (!same) conflictsOnSave(store, rule);
}

function create(store: Store, draft: Draft): Entry {
  const [rule] = insertEntries(store, [draft]) as [Entry];
  appendRevision(store, rule, "create", AUTHOR);
  return rule;
}

/** A learnt rule's `updated_at` is when it was last said. */
function strengthen(store: Store, before: Entry, saidAt: number): Entry {
  const importance = Math.min(before.importance + 1, MAX_IMPORTANCE);
  const after = { ...before, importance, updated_at: Math.max(before.updated_at, saidAt) };
  if (importance > before.importance) appendRevision(store, after, "repeat", AUTHOR);
  return updateEntries(store, [{ before, after }])[0] ?? after;
}
