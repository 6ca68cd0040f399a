// What a passage's wording says of its worth, whatever was asked. The patterns are English; other text gets no points.
import type { Passage } from "./passages.ts";

/** Each kind of wording with its points, which are on the scale of `weigh.ts`. */
const CUES: Record<string, [points: number, pattern: RegExp]> = {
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

const HEADING_CUES: Record<string, [points: number, pattern: RegExp]> = {
  reasons: [0.9, /context|problem|cause|why|decision|background|motivation|rationale|issue|bug|goal/i],
  checks: [-0.5, /verif|test|files? (?:to|changed|modified)/i],
};

export function wordingPoints({ text, heading }: Passage): number {
  return pointsOf(CUES, text) + pointsOf(HEADING_CUES, heading);
}

/** Whether a passage only asks, or only tells what is about to be done. */
export function tellsNothing({ text }: Pick<Passage, "text">): boolean {
  return [CUES.narration, CUES.question].some((cue) => cue?.[1].test(text)) && !CUES.cause?.[1].test(text);
}

/** Whether a passage gives a cause or tells of a change. */
export function explains({ text }: Pick<Passage, "text">): boolean {
  return [CUES.cause, CUES.change].some((cue) => cue?.[1].test(text));
}

function pointsOf(cues: typeof CUES, text: string): number {
  return Object.values(cues).reduce((sum, [points, pattern]) => sum + (pattern.test(text) ? points : 0), 0);
}
