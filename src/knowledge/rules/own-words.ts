// Tells what a person typed from what they pasted. A client records both alike, and pasted text must never become a
// rule, so doubt counts as pasted. Hooks import this file, so it stays light.

/** Few people type more than this at once. In a longer message, a paragraph must sound like talk. */
const TYPED_CHARS = 700;
const MAX_MESSAGE_CHARS = 20_000;
const MAX_PARAGRAPH_CHARS = 1500;

const BLOCK = /(```|~~~|""")[\s\S]*?(?:\1|$)|<([a-z][\w-]*)(?: [^<>]*)?>[\s\S]*?<\/\2>/gi;
/** "Here is the log:", "the docs say:". All that follows is someone else's. */
const INTRODUCES_PASTE =
  /\b(?:feedback|errors?|output|logs?|says?|said|wrote|writes|reads|reviews?|reviewer|comments?|docs|page|article|readme|guide|e-?mail|messages?|reply|response|ticket|issues?|warning|spec|plan|prompt|text|pasted?|summari[sz]e|translate|from \S+|got|following|below|this|these)\b[^.:(\n]{0,40}:(?=\s)(?! \w+\W*$| [A-Z]\w+[,)]| \w+ [-(])/i;
const INTRODUCES_RULES = /\b(?:rules?|conventions?|remember|in mind|from now on|going forward)\b[^.:\n]{0,40}$/i;
/** Marks of a document, or of a review bot's finding. */
const DOCUMENT =
  /^#{1,6} \S|^\s*(?:[-*] |\d+\. )?\*\*[^*\n]+\*\*|^\s*\|.*\|\s*$|\]\(https?:|\bSeverity\b|\bConsider \w+ing\b|\(lines? \d|^You are an? /m;
/** A quotation, a shell's or a client's prompt, a diff, code, a log line or a stack frame. */
const MACHINE_LINE =
  /^\s*(?:[>$❯›⏺⎿●│✓✗✔✖[{}+@]|\/\/|===|---|at \S+ \(|\d{4}-\d\d-\d\d|(?:error|warn(?:ing)?|fatal|hint|info|debug|npm \w+)\b[:!])|\s# |^(?: {4}|\t)|[{};]\s*$|\S {3,}\S|\w:\d+:\d+|\b(?:WARN(?:ING)?|ERROR|INFO|DEBUG|FAIL)\b[:\] ]/i;
const TALK = /^[a-z]|\b(?:I|I'[dm]|let's|[Cc]an (?:you|we)|[Pp]lease)\b/;
/** Talk runs on, so a dash or a "but" ends a sentence too. */
const SENTENCE_END = /(?<=[.!?…])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=\w [-–—]|\w;) +|(?<=,) (?=but )/;
const BULLET = /^\s*(?:[-*•]|#?\d{1,2}[.)]|[a-zA-Z]\))\s+/;

/** The sentences that the person typed, by paragraph. */
export function ownSentences(message: string): string[][] {
  const text = beforePaste(message.slice(0, MAX_MESSAGE_CHARS).replace(BLOCK, "\n\n").replaceAll("’", "'"));
  const paragraphs = text
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.split(/\\?\n/).filter((line) => line.trim()))
    .filter((lines) => lines.length > 0);
  const isLong = text.length > TYPED_CHARS;
  const own: string[][] = [];
  for (const [position, lines] of paragraphs.entries()) {
    const paragraph = lines.join("\n");
    if (DOCUMENT.test(paragraph)) break;
    const isAtAnEnd = position === 0 || position === paragraphs.length - 1;
    if (isLong && !(isAtAnEnd && paragraph.length <= MAX_PARAGRAPH_CHARS && TALK.test(paragraph))) continue;
    const firstOfMachine = lines.findIndex((line) => MACHINE_LINE.test(line));
    const typed = firstOfMachine < 0 ? lines : lines.slice(0, firstOfMachine);
    own.push(typed.flatMap((line) => line.replace(BULLET, "").trim().split(SENTENCE_END)));
  }
  return own;
}

function beforePaste(text: string): string {
  const intro = INTRODUCES_PASTE.exec(text);
  if (!intro) return text;
  const lead = text.slice(0, intro.index + intro[0].length - 1);
  return INTRODUCES_RULES.test(lead) ? text : lead;
}
