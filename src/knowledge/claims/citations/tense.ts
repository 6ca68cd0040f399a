import type { Tense, Word } from "./types.ts";

const LOOK_BACK = 10;
const LOOK_AHEAD = 7;

// A cue such as "removed" must be about the name itself. In "`prune` deleted the rows" and "we removed the retry from
// `fetch`", the name still exists. So only small words and other names (written here as §) may come between.
const FILLER =
  "(?: (?:the|a|an|our|old|new|legacy|unused|both|and|or|file|folder|module|function|method|class|helper|called|named|§))*";
const PLACE = "(?: (?:file|folder|module|function|method|class|helper|and|or|§))*(?: (?:in|from) §)?";
const INTENT = "(?:will|'ll|’ll|going to|plans? to|planning to|intend to|want to|need to|should|todo|to do|let's|next)";

const CUES: { tense: Tense; before: RegExp; after: RegExp }[] = [
  {
    tense: "planned",
    before: new RegExp(
      `(?:${INTENT}(?: \\w+)? (?:add|create|introduce|write|implement|extract|build|be (?:called|named)|live in|go in)|` +
        `${INTENT} (?:be )?(?:move|rename|upgrade|migrate|switch|bump|split|extract)\\w*(?: \\S+){0,3} (?:to|into)|` +
        `\\b(?:planned|proposed|upcoming|future))${FILLER}$`,
    ),
    after: new RegExp(
      `^${PLACE} (?:(?:is|are) (?:planned|proposed|not yet \\w+)|(?:will|to) be (?:added|created|written|introduced)|` +
        "(?:does not|doesn't|do not|don't) exist yet)",
    ),
  },
  {
    tense: "removed",
    before: new RegExp(
      "(?:(?:^|\\b(?:we|i|they|have|has|had|and|also|then|just|already|commit|the)|'ve) (?:deleted|removed|dropped|retired)|" +
        "\\b(?:got rid of|there is no|formerly|previously|former|no longer (?:use|have|need)s?|renamed|replaced|replaces|" +
        "used to (?:be|live|use|have|call)(?: (?:in|at|called|named|on))?|" +
        `(?:moved|renamed|upgraded|migrated|switched|bumped)(?: \\S+){0,3} from))${FILLER}$`,
    ),
    after: new RegExp(
      `^${PLACE} (?:(?:was|were|has been|have been|got)(?: \\w+ly)? (?:deleted|removed|dropped|retired|renamed|replaced)|` +
        "(?:is|are)(?: now)? (?:gone|deleted|removed)$|(?:is|are) gone|no longer exists?|used to )",
    ),
  },
];

const ANY_CUE = new RegExp(
  "^(?:will|.*['’]ll|going|plan\\w*|intend|want|need|should|todo|do|let|next|proposed|upcoming|future|yet|be|deleted|removed|" +
    "dropped|retired|rid|no|former(?:ly)?|previously|renamed|replace[ds]|used|moved|upgraded|migrated|switched|bumped|gone)$",
);

/** Whether the sentence speaks of the word at `index` as yet to come or already gone. */
export function tenseAt(words: Word[], index: number): Tense {
  const earlier = words.slice(Math.max(0, index - LOOK_BACK), index);
  const later = words.slice(index + 1, index + 1 + LOOK_AHEAD);
  if (![...earlier, ...later].some(({ lower }) => ANY_CUE.test(lower))) return "present";
  const before = phrase(earlier);
  const after = phrase(later);
  return CUES.find((cue) => cue.before.test(before) || cue.after.test(after))?.tense ?? "present";
}

function phrase(words: Word[]): string {
  return words
    .map(({ text, lower, isCode, isCall }) =>
      isCode || isCall || /[./_\d]|[a-z][A-Z]/.test(text) ? " §" : ` ${lower}`,
    )
    .join("");
}
