// Tells a `<private>` tag that is talked about from one that opens a span. In doubt, it opens a span.

const QUOTE_PAIRS = ["``", '""', "''", "“”", "‘’", "«»", "„“", "「」", "()", "**", "__"];
/** A closed code block, inline code, or a short quotation. */
const ENCLOSURE =
  /^[ \t]*(```|~~~)[^\n`]*\n[\s\S]*?\n(?=[ \t]*\1)[ \t]*[`~]+|`[^`\n]{1,300}`|"[^"\n]{1,300}"|“[^”\n]{1,300}”/gm;
const CLOSING_MARK = /\s*[`~"”]+$/;
const CONTEXT_CHARS = 40;

/** Words after the tag that show by themselves that it is only mentioned, as in "<private> tags". */
const SURE_MENTION_AFTER =
  /^[ -](?:(?:xml |html )?tags?|markers?|markup|syntax|spans?|handling|feature|keyword|elements?|wrappers?|is (?:an?|the|not|just|only)|(?:does|did|is)(?:n['’]t| not)|works|hides|drops|strips|removes|keeps|means|seems)(?![\w-])/i;
/** Weaker signs of a mention. They count only as a pair: this pattern before the tag, and the next one after it. */
const MENTION_BEFORE =
  /(?:\b(?:the|an?|any|each|every|no|unclosed|stray|bare|literal|word|tag|string|about|in|inside|within|with|without|of|for|like|called|does|do|did|if|when|whether|how|why|that|what(?: is|['’]s)|use[sd]?|using|typ(?:e[sd]?|ing)|writ(?:es?|ing)|wrote|says?|sees?|put|add(?:s|ed|ing)?|(?:mention|support|contain|explain|document|test)(?:s|ed|ing)?|(?:handl|pars|ignor)(?:e[sd]?|ing)|strips?)|^(?:is|can|will|should)) $/im;
const MENTION_AFTER =
  /^(?:[.,;?!)]+(?:\s|$)| (?:is|was|does|do|did|can|will|would|should|must|has|gets|work|mean|hide|apply|to|in|inside|into|on|at|as|for|from|with|without|around|before|and|or|but|so|when|if|that|which|here|there|anywhere|now|also|only|still|actually|really|even|yet|blocks?|sections?|text|content|support|parser|parsing|thing)(?![\w-]))/i;

/** Whether the tag alone stands in quotes, backticks or the like. */
export function isWrapped(text: string, start: number, end: number): boolean {
  const after = text[end] === "\\" ? text[end + 1] : text[end];
  return QUOTE_PAIRS.includes(`${text[start - 1]}${after}`);
}

/**
 * Gives a function that says how far an opening tag with no partner hides the text: to the end of the code or
 * quotation that it stands in, else to the very end, and not at all if it is only mentioned.
 * The function must be called for the tags in the order of the text.
 */
export function unclosedReach(text: string): (start: number, end: number) => number | undefined {
  const enclosures = text.matchAll(ENCLOSURE);
  let enclosure = enclosures.next().value;
  let limit: number | undefined;
  return (start, end) => {
    if (isMention(text, start, end)) return undefined;
    while (enclosure && enclosure.index + enclosure[0].length <= start) {
      enclosure = enclosures.next().value;
      limit = undefined;
    }
    if (!enclosure || enclosure.index > start) return end < text.length ? text.length : undefined;
    const tail = enclosure[0].slice(-CONTEXT_CHARS);
    limit ??= enclosure.index + enclosure[0].length - (CLOSING_MARK.exec(tail)?.[0].length ?? 0);
    return end < limit ? limit : undefined;
  };
}

function isMention(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const after = text.slice(end, end + CONTEXT_CHARS);
  return SURE_MENTION_AFTER.test(after) || (MENTION_BEFORE.test(before) && MENTION_AFTER.test(after));
}
