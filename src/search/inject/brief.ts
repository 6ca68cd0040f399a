import { BYTES_PER_TOKEN, clip, oneLine } from "../../base/text.ts";
import { keptWarnings } from "../../knowledge/claims/instructions/warnings.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import { UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { withReplacements } from "../../knowledge/graph/conflicts.ts";
import { isCaptureQueued } from "../../knowledge/sessions/capture-queue.ts";
import { spooled } from "../../knowledge/sessions/spool.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isForeign } from "../../store/entries/foreign.ts";
import { isLearnt } from "../../store/entries/learnt.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { type BriefSection, briefCandidates } from "../recall/brief-notes.ts";
import { entryLine } from "../recall/line.ts";
import { rulesOf, worthTelling } from "../recall/rules.ts";
import { isGlobalChat, projectsOf } from "../recall/scope.ts";
import { type Item, whereWorkStopped } from "./brief-past.ts";
import { type HookContext, Injection } from "./injection.ts";

/**
 * The time allowed for checking notes against the code. A brief is built rarely, so it gets longer than a prompt does.
 */
const CHECKING_MS = 250;
const CAPTURE_WAIT_MS = 500;
const NOTE_CHARS = 300;
const MAX_RULES = 12;
/** The share of the budget that rules may take. */
const RULES_SHARE = 0.5;
/** This many pinned notes come before even the ledger when room is short. */
const FIRST_PINNED = 3;
const WARNINGS = { most: 3, reasonChars: 120 };
/** Why the lines of each section are given. */
const REASONS = {
  pinned: "it is pinned",
  rules: "it is a saved preference",
  learnt: "it is a rule learnt from what you typed",
  outdated: "the code no longer bears out this line of an instruction file",
  decisions: "it is one of the latest decisions",
  notes: "it is short, and among the most important and recent notes",
  past: "it tells where the latest work stopped",
};

/** Builds the brief that a conversation or a subagent starts with. */
export async function recall(context: HookContext): Promise<Injection> {
  const budget = context.settings.brief_tokens * BYTES_PER_TOKEN;
  const brief = new Injection(budget);
  // A fork begins with its origin's context, and that has the brief.
  if (budget === 0) context.explain?.("Everything", "the brief_tokens setting is 0");
  if (budget === 0 || context.event.source === "fork") return brief;

  if (context.event.source === "compact") await untilCaptured(context);
  const pinned = notesUnder("Pinned:", "pinned", context);
  const rules = rulesWithin(budget * RULES_SHARE, context);
  const decisions = notesUnder("Recent decisions:", "decisions", context);
  // Plain notes only fill a new conversation's brief. Later, each prompt brings those that bear on it.
  const isNew = context.event.source !== "resume" && context.event.source !== "compact";
  const notes = isNew ? notesUnder("Notes:", "notes", context) : [];
  const past = whereWorkStopped(context, budget);
  // A resumed conversation has had its warnings.
  const outdated = context.event.source === "resume" ? [] : outdatedInstructions(context);
  const items = [...pinned, ...rules, ...outdated, ...decisions, ...notes, ...past];
  const entries = items.flatMap(({ entry }) => entry ?? []);
  const verdicts = await verdictsFor(entries, { ...context, deadline: performance.now() + CHECKING_MS });
  const addTo = (injection: Injection, { heading, entry, line }: Item): boolean =>
    !(entry && injection.given.includes(entry.seq)) &&
    injection.add(heading, line(entry && verdicts.get(entry.seq)), entry?.seq);

  // A trial run by priority, the user's own entries first, picks the items that fit. They are then written by section.
  const trial = new Injection(budget);
  // A file cannot pin itself, so the pin on a shared note is the user's.
  const mayLead = (entry: Entry): boolean => isLearnt(entry) || Boolean(entry.shared && entry.pinned);
  const foreign = new Set(items.filter(({ entry }) => entry && !mayLead(entry) && isForeign(context.store, entry)));
  const byRank = (keep: (item: Item) => boolean): Item[] => [
    ...pinned.filter(keep).toSpliced(FIRST_PINNED, 0, ...[...past, ...outdated].filter(keep)),
    ...alternating(rules.filter(keep), decisions.filter(keep)),
    ...notes.filter(keep),
  ];
  const ranked = [...byRank((item) => !foreign.has(item)), ...byRank((item) => foreign.has(item))];
  const chosen = ranked.filter((item) => addTo(trial, item));
  for (const item of items) if (chosen.includes(item)) addTo(brief, item);

  if (context.explain) {
    for (const [section, members] of Object.entries({ pinned, rules, outdated, decisions, notes, past })) {
      for (const item of members) {
        const { entry, line } = item;
        const isGiven = entry ? brief.given.includes(entry.seq) : chosen.includes(item);
        const reason = entry && isLearnt(entry) ? REASONS.learnt : REASONS[section as keyof typeof REASONS];
        const noRoom = `no room was left in brief_tokens (${context.settings.brief_tokens})`;
        context.explain(entry ?? line(undefined), isGiven ? reason : noRoom);
      }
    }
  }
  return brief;
}

/**
 * Waits briefly for the worker to read the transcript. It has had the whole compaction to do so, so this seldom waits.
 */
async function untilCaptured({ store, settings, event }: HookContext): Promise<void> {
  const isPending = (): boolean => spooled(settings.home).length > 0 || isCaptureQueued(store, event.conversation);
  while (performance.now() < CAPTURE_WAIT_MS && isPending()) await Bun.sleep(10);
}

/** From the last check that the worker ran, since a hook has no time for git. */
function outdatedInstructions({ settings, checkout, event }: HookContext): Item[] {
  const warnings = checkout ? keptWarnings(settings.home, new WorkingTree(checkout), event.client, WARNINGS.most) : [];
  return warnings.map(({ path, line, reason }) => ({
    heading: "Outdated lines in your instruction files:",
    line: () => `${oneLine(path)}:${line}: ${clip(reason, WARNINGS.reasonChars)}`,
  }));
}

function notesUnder(heading: string, section: BriefSection, context: HookContext): Item[] {
  const { store, project } = context;
  const notes = entriesBySeq(store, briefCandidates(store, project, section));
  return itemsOf(heading, notes.filter(visibleIn(context)), context);
}

/** The strongest rules that fit. The others come with the chores that they govern. */
function rulesWithin(maxBytes: number, context: HookContext): Item[] {
  const forAgent = { ...context, client: context.event.client };
  let free = maxBytes;
  const rules = worthTelling(rulesOf(forAgent), forAgent, MAX_RULES).filter((rule, position) => {
    free -= Buffer.byteLength(entryLine(rule, undefined, NOTE_CHARS));
    if (free < 0) context.explain?.(rule, "stronger rules fill their half of the brief");
    return position === 0 || free >= 0;
  });
  return itemsOf("Rules:", rules, context);
}

function itemsOf(heading: string, notes: Entry[], { store, project, checkout, marks }: HookContext): Item[] {
  const isVisible = visibleIn({ store, project, checkout });
  const mayShow = (note: Entry): boolean =>
    isVisible(note) && projectsOf(project).includes(note.project) && !isGlobalChat(note);
  const unseen = notes.filter(({ seq }) => !marks.given.includes(seq));
  return withReplacements(store, unseen, mayShow).map(({ entry, newer }) => ({
    heading,
    entry,
    line: (verdict) => entryLine(entry, { ...(verdict ?? UNCHECKED), newer }, NOTE_CHARS),
  }));
}

function alternating(left: Item[], right: Item[]): Item[] {
  const longer = left.length > right.length ? left : right;
  return longer.flatMap((_, index) => [left[index] ?? [], right[index] ?? []].flat());
}
