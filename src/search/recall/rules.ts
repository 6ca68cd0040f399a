// Which rules an agent is given. Hooks import this file, so it stays light.
import { type Chore, choresAskedBy, choresNamedBy } from "../../knowledge/rules/chores.ts";
import { areContrary, covers, type Gist, gistOf, mayCover } from "../../knowledge/rules/gist.ts";
import { instructionsAt } from "../../knowledge/rules/instruction-files.ts";
import { MAX_RULE_CHARS, savedPreferences } from "../../knowledge/rules/preferences.ts";
import { conversationById } from "../../knowledge/sessions/conversations.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isLearnt, RULE_SOURCE } from "../../store/entries/learnt.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import { briefCandidates } from "./brief-notes.ts";
import type { Explain } from "./explain.ts";

const MAX_GOVERNING = 3;
const MAX_FROM_WORK = 1;
/** A chore is asked for at the start of a prompt or at its end, and not in what is pasted between. */
const END_CHARS = 300;
/** The chores that are done on the way to another. */
const ENTAILS: Partial<Record<Chore, Chore[]>> = { "pull request": ["push", "commit"] };

export interface RuleContext {
  store: Store;
  checkout: Checkout | undefined;
  project: Project | undefined;
  /** The agent that is to be told, or else its conversation. */
  client?: string;
  liveSession?: { id: string };
  explain?: Explain;
}

/**
 * The few preferences that govern the chores which a prompt or a shell command asks for, by keywords alone. `except`
 * lists what the agent has already, by `seq`.
 */
export function rulesGoverning(request: string, context: RuleContext, except: number[]): Entry[] {
  const ends = request.length > 2 * END_CHARS ? `${request.slice(0, END_CHARS)} ${request.slice(-END_CHARS)}` : request;
  const asked = choresAskedBy(ends);
  if (asked.length === 0) return [];
  const entailed = asked.flatMap((chore) => ENTAILS[chore] ?? []);
  const rules = rulesOf(context).filter(({ seq, text }) => !except.includes(seq) && text.length <= MAX_RULE_CHARS);
  const about = (chores: Chore[]): Entry[] => rules.filter(({ text }) => choresNamedBy(text, chores).length > 0);
  return worthTelling([...new Set([...about(asked), ...about(entailed)])], context, MAX_GOVERNING);
}

/** A rule often names no subject, as in "stay out of the user's way". The work that prompted it tells when it applies. */
export function rulesStatedIn(sessions: (string | null)[], context: RuleContext, except: number[]): Entry[] {
  if (sessions.length === 0) return [];
  const stated = rulesOf(context).filter((rule) => isLearnt(rule) && rule.session && sessions.includes(rule.session));
  return worthTelling(
    stated.filter(({ seq }) => !except.includes(seq)),
    context,
    MAX_FROM_WORK,
  );
}

/** The preferences in force: those that the user saved, then learnt ones, strongest first, then foreign ones. */
export function rulesOf({ store, project, checkout }: RuleContext): Entry[] {
  return entriesBySeq(store, briefCandidates(store, project, "rules")).filter(visibleIn({ store, project, checkout }));
}

/**
 * The first `most` of the entries. A learnt rule is left out if an instruction file or an earlier rule states it, or if a
 * preference of the user's own states or contradicts it. So is the message that a rule quotes.
 */
export function worthTelling(rules: Entry[], context: RuleContext, most: number = rules.length): Entry[] {
  if (!rules.some(isLearnt)) return rules.slice(0, most);
  const { store, project, checkout, liveSession } = context;
  const client = context.client ?? (liveSession && conversationById(store, liveSession.id)?.client);
  const saved = savedPreferences(store, project?.seq).map(gistOf);
  const instructions = checkout ? instructionsAt(checkout.root, client) : [];
  const lowered = instructions.map((text) => text.toLowerCase());
  const told: Gist[] = [];
  const whyNoNews = ({ text }: Entry): string | undefined => {
    const gist = gistOf(text);
    if (saved.some((own) => covers(own, gist))) return "a saved preference says the same";
    if (saved.some((own) => areContrary(own, gist))) return "a saved preference says otherwise";
    if (told.some((other) => covers(other, gist))) return "a stronger rule says the same";
    told.push(gist);
    const isKnown = instructions.some(
      (line, index) => mayCover(lowered[index] ?? "", gist) && covers(gistOf(line), gist),
    );
    return isKnown ? "the agent's instruction files say it already" : undefined;
  };
  const isNews = (rule: Entry): boolean => {
    const reason = whyNoNews(rule);
    if (reason) context.explain?.(rule, reason);
    return !reason;
  };
  const isQuoted = ({ id }: Entry): boolean => rules.some(({ source }) => source === RULE_SOURCE + id);
  return rules
    .values()
    .filter((entry) => (isLearnt(entry) ? isNews(entry) : !isQuoted(entry)))
    .take(most)
    .toArray();
}
