// What a passage's wording says of its worth, whatever was asked. The patterns are English; other text gets no points.
import type { Passage } from "./passages.ts";

type Cue = [points: number, pattern: RegExp];

/** Each kind of wording with its points, which are on the scale of `weigh-passages.ts`. */
const CUES: Record<"cause" | "purpose" | "change" | "narration" | "recap" | "question", Cue> = {
  cause: [
    1.2,
    /\b(?:root cause|because|caus(?:e|es|ed|ing)|the (?:real |actual )?(?:issue|problem|bug|reason|error)s? (?:is|was|are)|due to|that's why|which (?:means|is why)|since|so that|leads? to|turns out|found (?:it|the))\b|^(?:problem|issue|cause|bug|why)\b/i,
  ],
  purpose: [
    0.3,
    /\b(?:to (?:avoid|prevent|ensure|keep|allow)|prevents?|avoids?|ensures?|allows?|enables?|so (?:it|the|they|we))\b/i,
  ],
  change: [
    1,
    /\b(?:the fix|fix:|fixed|solution|workaround|instead|rather than|no longer|now (?:is|has|\w+s)|replaced|switched|moved|renamed|removed|changed|reverted|dropped)\b/i,
  ],
  narration: [
    -2.5,
    /\b(?:let me|let's (?:check|look|see|run|verify)|i'll|i will|i need to|i'm going to)\b|^(?:now|next|first),? /i,
  ],
  recap: [
    -1.5,
    /\b(?:tests? pass\w*|all (?:\d+ )?(?:tests|checks)|lint\w* (?:is )?(?:clean|pass\w*)|committed|pushed|here's (?:a |the )?(?:summary|what))\b/i,
  ],
  question: [-1.3, /[?？]\W*$/],
};

const HEADING_CUES: Record<string, Cue> = {
  reasons: [0.9, /context|problem|cause|why|decision|background|motivation|rationale|issue|bug|goal/i],
  checks: [-0.5, /verif|test|files? (?:to|changed|modified)/i],
};

/** In "Let me look, since it may…", the reason is only that for looking. */
const OPENING_NARRATION = /^(?:let me|(?:now )?i'll) [^.:!]*/i;
const TASK =
  /^(?:(?:please|now|next|then|also|ok(?:ay)?),? )*(?:add|build|change|check|create|debug|delete|figure|find|fix|implement|improve|investigate|look|make(?! sure)|move|refactor|remove|rename|review|rewrite|run|set|speed|update|write)\b/i;
/** A number, a path, a name in code or a proper name. */
const LITERAL = /\d+|\w+(?:[./_]\w+)+|(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu;

export function wordingPoints({ text, heading }: Passage): number {
  return pointsOf(CUES, text) + pointsOf(HEADING_CUES, heading);
}

/** Whether a passage only asks, or only tells what is about to be done. */
export function tellsNothing({ text }: Pick<Passage, "text">): boolean {
  return (
    [CUES.narration, CUES.question].some((cue) => cue[1].test(text)) &&
    !CUES.cause[1].test(text.replace(OPENING_NARRATION, ""))
  );
}

/** Whether a passage gives a cause or tells of a change. */
export function explains({ text }: Pick<Passage, "text">): boolean {
  return [CUES.cause, CUES.change].some((cue) => cue[1].test(text));
}

/** Whether a passage of a request only sets a task, and states nothing. */
export function setsTask(passage: Pick<Passage, "text">): boolean {
  return TASK.test(passage.text) && !CUES.cause[1].test(passage.text);
}

/** Whether a text has a number or a name that another lacks, and so may give a new value for the same thing. */
export function hasNewLiteral(text: string, other: string): boolean {
  return (text.match(LITERAL) ?? []).some((literal) => !other.includes(literal));
}

function pointsOf(cues: Record<string, Cue>, text: string): number {
  return Object.values(cues).reduce((sum, [points, pattern]) => sum + (pattern.test(text) ? points : 0), 0);
}
