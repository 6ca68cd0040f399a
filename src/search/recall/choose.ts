import { UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import type { ClaimCalls } from "../../knowledge/claims/worker-calls.ts";
import { ledgerId } from "../../knowledge/sessions/ledgers.ts";
import { hiddenSharedNotes } from "../../knowledge/shared/visibility.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isLearnt } from "../../store/entries/learnt.ts";
import { intentOf } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { type Answer, quotedEntry, type Room } from "../rank/outcomes/answers.ts";
import { explainChoice } from "./explain-choice.ts";
import { recallFixes } from "./fixes.ts";
import { answerLine, entryLine } from "./line.ts";
import { checkAndOrder, distinct, notesFirst } from "./order.ts";
import { pastAnswers } from "./past-answers.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";
import { findRelevant } from "./relevant.ts";
import { rulesGoverning, rulesStatedIn, worthTelling } from "./rules.ts";
import { globalChatNotes, recallScope, stillInContext } from "./scope.ts";

/** How many of the search's hits are considered. */
const DEPTH = 40;
/** The conversations of this many of the best answers bring their rules. */
const ANSWERS_WITH_RULES = 3;

/** The calls that recall makes when it runs inside the worker. */
export type WorkerForRecall = ModelCalls & ClaimCalls;

/** Runs in the worker, which passes its own calls, or else in the hook, where it goes by keywords. */
export async function chooseExcerpts(request: PromptRequest, worker?: WorkerForRecall): Promise<Recalled[]> {
  const { store, settings, project, prompt, except, liveSession, explain } = request;
  const { prompt_excerpt_chars: chars, prompt_threshold: threshold } = settings;
  const most = Math.floor(settings.prompt_excerpts);
  const intent = intentOf(parseQuery(prompt));
  if (intent.isSmallTalk) {
    explain?.("Everything", "the prompt names no subject to look for");
    return [];
  }
  if (intent.isRoutineTask) explain?.("Earlier conversations", "the prompt is a routine task, which brings only notes");

  const given = store.all<Pick<Entry, "seq" | "kind" | "hash" | "text">>(
    "SELECT seq, kind, hash, iif(kind = 'preference', text, '') AS text FROM json_each(?) CROSS JOIN entries ON seq = value",
    JSON.stringify(except),
  );
  // A decision that was already given is still searched for, or the messages that it replaced would be given instead.
  // So is a message, or the next best would pass for a good match.
  const repeats = given.filter(({ kind }) => kind !== "decision" && kind !== "message").map(({ seq }) => seq);
  const inContext = stillInContext(store, liveSession);
  const unwanted = [...repeats, ...inContext, ...hiddenSharedNotes(request), ...globalChatNotes(store)];
  const scope = recallScope(project, intent.isRoutineTask ? ["notes"] : ["notes", "sessions"]);
  const search = { text: prompt, intent, scope, except: unwanted, depth: DEPTH, threshold, worker, explain };
  const { entries, found, decisionAfter } = await findRelevant(store, settings, search);

  const knownTexts = new Set(given.map(({ hash }) => hash));
  const skipped = new Set(unwanted);
  const isNew = ({ seq, hash }: Entry): boolean => !knownTexts.has(hash) && !skipped.has(seq);
  const relevant = notesFirst(entries.filter((entry) => !repeatsMessages(store, entry)).map((entry) => ({ entry })));
  const rules = rulesGoverning(prompt, request, unwanted);
  const notes = worthTelling(distinct([...rules, ...relevant.map(({ entry }) => entry)]), request);
  const shelves = shelvesIn(store, scope).filter(({ grouping }) => grouping === "sessions");
  const fixes = recallFixes(request, { text: prompt }).slice(0, most);
  const said = [...given, ...notes.filter(isLearnt)].flatMap(({ text }) => text || []);
  said.push(...fixes.map(({ line }) => line));
  const fit = pastAnswers(store, { found, intent, shelves, notes, mayQuote: isNew, said, threshold, explain });
  const answers = fit({ answers: most, chars: most * chars });
  const decisions = answers.flatMap((answer) => decisionAfter(answer) ?? []);

  // Notes lead, but leave half of the lines to conversations that have something to say.
  const mostNotes = most - Math.max(fixes.length, Math.min(answers.length - decisions.length, Math.floor(most / 2)));
  const sessions = answers.slice(0, ANSWERS_WITH_RULES).map(({ entry }) => entry.session);
  const wanted = distinct([...notes, ...decisions, ...rulesStatedIn(sessions, request, unwanted)]).filter(isNew);
  // One more than needed is checked, to take the place of an entry that the code contradicts.
  const checked = await checkAndOrder(wanted.slice(0, mostNotes + 1), { ...request, worker });
  const lines: Recalled[] = checked
    .filter(({ entry }) => isNew(entry))
    .slice(0, mostNotes)
    .map(({ entry, trust }) => ({
      seq: entry.seq,
      id: entry.id,
      line: entryLine(entry, trust, chars, intent.subject),
    }));
  lines.push(...fixes);

  const room = { answers: most - lines.length, chars: most * chars - bytesOf(lines) };
  const current = (within: Room): Answer[] => fit(within).filter((each) => !decisionAfter(each));
  lines.push(...(await answerLines(current, room, request, worker)));

  if (explain) {
    const replacements = checked
      .map(({ entry }) => entry)
      .filter(({ seq }) => !wanted.some((each) => each.seq === seq));
    const steps = { found, relevant: entries, rules, decisions, wanted, replacements, answers, fixes, lines, most };
    explainChoice({ ...steps, isNew, isSummary: (entry) => repeatsMessages(store, entry), decisionAfter }, explain);
  }
  return lines;
}

/** Oldest first, so that the last word comes last. Only what is quoted is checked against the code. */
async function answerLines(
  fit: (room: Room) => Answer[],
  room: Room,
  request: PromptRequest,
  worker: WorkerForRecall | undefined,
): Promise<Recalled[]> {
  const answers = fit(room);
  const verdicts = await verdictsFor(answers.map(quotedEntry), { ...request, worker });
  const lineOf = (answer: Answer): Recalled => ({
    seq: answer.entry.seq,
    id: answer.entry.id,
    line: answerLine(answer, verdicts.get(answer.entry.seq) ?? UNCHECKED),
    quoted: [...new Set(answer.passages.map(({ entry }) => entry.seq))],
  });
  // The verdicts take room too.
  const excess = bytesOf(answers.map(lineOf)) - room.chars;
  return (excess > 0 ? fit({ ...room, chars: room.chars - excess }) : answers)
    .sort((a, b) => a.entry.created_at - b.entry.created_at || a.entry.seq - b.entry.seq)
    .map(lineOf);
}

function bytesOf(lines: Recalled[]): number {
  return lines.reduce((sum, { line }) => sum + Buffer.byteLength(line) + 1, 0);
}

/** A ledger only repeats its conversation's messages, for as long as those are kept. */
function repeatsMessages(store: Store, { id, session }: Entry): boolean {
  const sql = "SELECT 1 FROM entries WHERE session = ? AND kind = 'message' LIMIT 1";
  return session !== null && id === ledgerId(session) && store.value(sql, session) !== undefined;
}
