// Follows a conversation's failed commands until they pass. All its state is in their entries, so it can stop anywhere.

import { withoutProse } from "../../../agents/transcripts/command-steps.ts";
import { headline, TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import type { TranscriptEvent } from "../../../agents/transcripts/types.ts";
import { clip, oneLine } from "../../../base/text.ts";
import type { Store } from "../../../store/db/store.ts";
import { type Draft, type Entry, type EntryRow, fromRow } from "../../../store/entries/entry.ts";
import type { ConversationRow } from "../conversations.ts";
import { pathWithin } from "../trace.ts";
import { FAILURE_SPEAKER, type Failure, failureText, parseFailure, type Step } from "./failure.ts";
import { isAboutTheCode, isFruitlessLookup } from "./kinds.ts";
import { type Attempt, attemptOf, isRetry } from "./retries.ts";
import { isSameError } from "./signature.ts";

const COMMAND_CHARS = 200;
const MOST_STEPS = { edited: 5, ran: 4 };
/** What happens this long after a failure was last worked on is about something else. */
const OPEN_MS = 20 * 60_000;
/** A command whose verdict may have been filtered out of its output. */
const FILTERED = /\| *(?:[ef]?grep|rg|wc)\b/;

/** `updated_at` is the time of the last event that changed it, so reading an earlier one again adds nothing. */
interface Followed {
  failure: Failure;
  attempt: Attempt;
  entry: Draft & Pick<Entry, "created_at" | "updated_at">;
  /** As it is in the store, unless it is new. */
  stored?: Entry;
}

export class FailureTracker {
  #followed: Followed[] | undefined;

  constructor(
    private readonly store: Store,
    private readonly conversation: ConversationRow,
  ) {}

  /** Returns the failure that the event begins, if it is no repeat. The caller may `follow` it. */
  take(event: TranscriptEvent): Failure | undefined {
    if (event.kind !== "command" && event.kind !== "edit") return undefined;
    this.#followed ??= this.#storedSince(event.at - OPEN_MS);
    const begun = this.#followed.filter(({ entry }) => entry.created_at <= event.at);
    const open = begun.filter((followed) => isOpenAt(followed, event.at));
    if (event.kind !== "command") {
      const path = pathWithin(this.conversation.root, event.path);
      if (!event.failed) for (const followed of open) addStep(followed, { did: "edited", what: path }, event.at);
      return undefined;
    }
    if (!event.failed && open.length === 0) return undefined;
    const command = clip(
      oneLine(
        withoutProse(event.command)
          .trim()
          .replace(/(?<![\\&|])\n+/g, "; "),
      ),
      COMMAND_CHARS,
    );
    const attempt = attemptOf(command);
    if (!event.failed) {
      for (const followed of open) takeSuccess(followed, attempt, event.at);
      return undefined;
    }
    const error = (event.errorLines ?? []).map(oneLine);
    if (error.length === 0 || isFruitlessLookup(command, error)) return undefined;
    for (const followed of open) {
      if (isClearedBy(followed, attempt, error)) change(followed, { end: { how: "cleared", command } }, event.at);
    }
    const repeated = begun.findLast(
      (known) =>
        (open.includes(known) || event.at <= known.entry.updated_at) && isSameError(known.failure.error, error),
    );
    if (!repeated) return { command, error, steps: [] };
    // What was run so far did not help.
    const steps = repeated.failure.steps.filter(({ did }) => did === "edited");
    if (open.includes(repeated)) change(repeated, { steps }, event.at);
    return undefined;
  }

  /** Returns the draft of a new failure's entry, which goes on growing. */
  follow(failure: Failure, draft: Draft, at: number): Draft {
    const text = failureText(failure);
    const entry = { ...draft, speaker: FAILURE_SPEAKER, importance: 1, text, created_at: at, updated_at: at };
    this.#followed?.push({ failure, attempt: attemptOf(failure.command), entry });
    return entry;
  }

  /** The stored entries that have changed. */
  grown(): { before: Entry; after: Entry }[] {
    return (this.#followed ?? []).flatMap(({ stored, entry: { text, updated_at } }) => {
      const hasGrown = stored?.state === "active" && (text !== stored.text || updated_at !== stored.updated_at);
      return hasGrown ? { before: stored, after: { ...stored, text, updated_at } } : [];
    });
  }

  /** A forgotten one is included, so that its repeats do not bring it back. */
  #storedSince(time: number): Followed[] {
    const sql = `SELECT * FROM entries INDEXED BY entries_by_session
                 WHERE session = ? AND speaker = ? AND (updated_at >= ? OR state != 'active') ORDER BY created_at`;
    return this.store
      .all<EntryRow>(sql, this.conversation.id, FAILURE_SPEAKER, time)
      .map(fromRow)
      .map((stored) => {
        const failure = parseFailure(stored.text);
        return { failure, attempt: attemptOf(failure.command), entry: { ...stored }, stored };
      });
  }
}

function isOpenAt({ failure, entry }: Followed, at: number): boolean {
  return !failure.end && at >= entry.updated_at && at <= entry.updated_at + OPEN_MS;
}

/** Whether a command that could not do its work now gets as far as the tests or the compiler. */
function isClearedBy({ failure, attempt }: Followed, later: Attempt, error: string[]): boolean {
  if (!isRetry(attempt, later) || failure.error.some(isAboutTheCode) || !error.some(isAboutTheCode)) return false;
  if (failure.steps.some(({ did }) => did === "edited")) return false;
  const message = headline(failure.error) ?? "";
  return tellingOf(message) >= TELLS.complaint && !error.some((line) => isSameError([line], [message]));
}

function takeSuccess(followed: Followed, later: Attempt, at: number): void {
  const { command } = later;
  if (FILTERED.test(command) && command !== followed.failure.command) return;
  if (isRetry(followed.attempt, later)) change(followed, { end: { how: "passed", command } }, at);
  else if (!later.onlyLooks) addStep(followed, { did: "ran", what: command }, at);
}

function addStep(followed: Followed, step: Step, at: number): void {
  const { steps } = followed.failure;
  const alike = steps.filter(({ did }) => did === step.did);
  if (alike.length >= MOST_STEPS[step.did] || alike.some(({ what }) => what === step.what)) return;
  change(followed, { steps: [...steps, step] }, at);
}

function change({ failure, entry }: Followed, news: Partial<Failure>, at: number): void {
  entry.text = failureText(Object.assign(failure, news));
  entry.updated_at = at;
}
