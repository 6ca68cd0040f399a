// What a text recommends, as against what it only mentions or warns of.
import { findCitations } from "./find.ts";
import { GRAMMAR_WORDS } from "./words.ts";

const MOST = { symbols: 6, packages: 12 };
const SENTENCE_END = /[.!?;]\s|\n/;
const RECOMMENDS =
  /\b(?:us(?:e|es|ed|ing)|reuse|call(?:s|ing)?|prefer|recommend\w*|suggest\w*|should|must|always|try|import|install|add|wrap\w*|switch\w*|stick|go with|via|through|rel(?:y|ies) on|fix\w*)\b/i;
/** From such a word to the end of its clause. */
const WARNING =
  /\b(?:never|not(?! (?:sure|only|just|forget))|don['’]t(?! forget)|avoid|stop(?:ped)?|instead of|rather than|no longer|without|away from|remove[ds]?|delete[ds]?|drop(?:ped)?|uninstall\w*|deprecated)\b(?:(?!,? (?:but|and use|instead)\b|[,:—] ).)*/gi;
const PACKAGE =
  /(?:\b(?:us(?:e|es|ed|ing)|prefer|recommend|suggest|try|import|from|install|add|with|to|via|through|on) (?:-+\w+ )?(?:the )?["']?|`)(?=(@?[a-z][\w./-]*\w))/gi;

export interface Advice {
  /** Without their owners. */
  symbols: string[];
  /** Words that stand where a package's name would. Most are none. */
  packages: string[];
}

export function adviceIn(text: string): Advice {
  const sentences = text.split(SENTENCE_END).filter((sentence) => RECOMMENDS.test(sentence));
  const advised = sentences.map(withoutWarnings).join(".\n");
  const present = findCitations(advised).filter(({ tense }) => tense === "present");
  const symbols = present.flatMap((each) =>
    // A plain word names some function of any large project.
    each.kind === "symbol" &&
    each.marking !== "weak" &&
    (each.isCall || /[a-z][A-Z]|_/.test(each.name) || advised.includes(`\`${each.text}\``))
      ? each.name.split(".").slice(-1)
      : [],
  );
  const packages = [...advised.matchAll(PACKAGE)].map(([, name = ""]) => name.toLowerCase());
  return {
    symbols: [...new Set(symbols)].slice(0, MOST.symbols),
    packages: [...new Set(packages)].filter((name) => !GRAMMAR_WORDS.has(name)).slice(0, MOST.packages),
  };
}

/** The sentence without the clauses that say what not to do. */
export function withoutWarnings(sentence: string): string {
  return sentence.replace(WARNING, "");
}
