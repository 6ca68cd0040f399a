import type { Word } from "./types.ts";

/** Longer words are ignored. No name or path is that long, and the limit keeps the patterns that read a word fast. */
const LONGEST_WORD = 260;

// Chinese and Japanese put no space around a name, so their punctuation separates words too.
const PIECE = /`([^`\n]{1,300})`|\n[ \t]*(?=\n|[-*+#>] |\d{1,3}[.)] )|[。！？]|[^\s`。！？、，：；（）「」]+/g;
const QUOTE = /`[^`\n]{1,300}`|(?<![\w=])["“'‘](\S(?:[^"“”'‘’`\n]|(?<=\w)['’](?=\w)){0,118})["”'’](?!\w)/g;
const FENCED_BLOCK = /^[ \t]*```[^`\n]*\n[\s\S]*?(?:^[ \t]*```|$(?![\s\S]))/gm;
const ADDRESS = /^[a-z][\w+.-]*:\/\/|^(?:www\.|mailto:)|^[\w.+-]+@[a-z][\w-]*\.[a-z]/i;
const ABBREVIATION = /^(?:e\.g|i\.e|etc|vs|cf)$/;
const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー";
// Splits a Latin name from the CJK text that it touches. A CJK file name stays whole, as a slash or a dot comes
// between.
const SCRIPT_CHANGE = new RegExp(`(?<=[${CJK}])(?=[A-Za-z])|(?<=[A-Za-z\\d)])(?=[${CJK}])`, "u");
const DECLARATION =
  /^(?:(?:export|async|pub|static) )*(?:function|def|fn|func|class|struct|interface|enum|type|const) ([\w$]+)/;

/** Splits prose into sentences of words. Fenced blocks are examples rather than claims, and are left out. */
export function sentencesOf(text: string): Word[][] {
  const sentences: Word[][] = [];
  let words: Word[] = [];
  let afterBracket = false;
  const prose = text.replaceAll("\r", "").replace(FENCED_BLOCK, "\n\n");
  const quotes = [...prose.matchAll(QUOTE)].filter(([, quote]) => quote).reverse();
  for (const { 0: piece, 1: code, index } of prose.matchAll(PIECE)) {
    const found = code === undefined ? wordsOf(piece) : wordsOfCode(code.trim());
    let quote = quotes.at(-1);
    for (; quote && quote.index + quote[0].length <= index; quote = quotes.at(-1)) quotes.pop();
    if (quote && quote.index < index + piece.length) for (const each of found) each.quote = quote[1];
    if (found[0] && afterBracket) found[0].opensAside = true;
    afterBracket = piece === "(";
    words.push(...found);
    const last = words.at(-1);
    if (code !== undefined || !last) continue;
    if (/[,:)—]$/.test(piece.slice(-1))) last.endsClause = true;
    if (piece.startsWith("\n") || (/[.!?;。！？][)"'*]*$/.test(piece.slice(-4)) && !ABBREVIATION.test(last.lower))) {
      sentences.push(words);
      words = [];
    }
  }
  return [...sentences, words];
}

function wordsOfCode(code: string): Word[] {
  const call = /^([\w$.:#>-]+?)(?:<[^()]*>)?!?\(.*\);?$/.exec(code)?.[1];
  const name = call ?? DECLARATION.exec(code)?.[1];
  if (name) return [{ ...word(name), isCode: true, isCall: call !== undefined }];
  if (ADDRESS.test(code)) return [];
  const isSpacedPath = /^[^\s/]+\/[^\s/]+(?: [^\s/.-][^\s/]*)+(?:\/\S+)?$/.test(code) && /^[^.]+\.\w+$/.test(code);
  if (!/\s/.test(code) || isSpacedPath) return [{ ...word(code), isCode: true }];
  return code
    .split(/\s+/)
    .flatMap(wordsOf)
    .map((found) => ({ ...found, snippet: code }));
}

function wordsOf(piece: string): Word[] {
  if (piece.length > LONGEST_WORD || ADDRESS.test(piece.replace(/^\W+/, ""))) return [];
  return piece
    .split(/\]\(|[—–…,|]|\.{3}/)
    .flatMap((part) => part.split(SCRIPT_CHANGE))
    .filter((part) => !ADDRESS.test(part))
    .map(unwrap)
    .filter(({ text }) => text);
}

function unwrap(written: string): Word {
  const opened = written.replace(/^[(["'“‘«<{*]+/, "");
  // "file(s)" is a plural, not a call.
  const call = /^([\w$.:#>-]+?)!?\((?!e?s\))/.exec(opened)?.[1];
  const text = call ?? withoutClosing(opened).replace(/['’]s$/, "");
  return { ...word(text), isCall: call !== undefined, opensAside: written.startsWith("(") };
}

function withoutClosing(text: string): string {
  let end = text.length;
  while (end > 0 && ")]\"'”’»>}*.,;:!?".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function word(text: string): Word {
  return {
    text,
    lower: text.toLowerCase(),
    isCode: false,
    isCall: false,
    opensAside: false,
    endsClause: false,
  };
}

export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Words that carry grammar, and so name neither a symbol nor a package unless backticks say so. */
export const GRAMMAR_WORDS = wordSet(`a about after all also an and another any are as at be because been before both
  but by can could did do does each every for from had has have how i if in into is it its may must no not now of on
  one only or other our over same should since so some such than that the their then there these they this those to
  under until up was we were what when where which while whose will with within without would you your`);
