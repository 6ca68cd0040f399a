// What is kept of the lines that bore a note out.

import { redactSecrets } from "../../../base/redact/secrets.ts";
import type { SourceLine } from "../lookup/source-lines.ts";
import type { Assertion } from "./assertions.ts";
import type { Evidence, TiedTerm } from "./evidence.ts";
import type { FoundLines } from "./find-lines.ts";
import { scoreOf } from "./passage.ts";
import { blockAround, contextHashes, hashOfLine, printOf, tokenHashes } from "./prints.ts";
import { quantitiesIn } from "./quantity.ts";
import { isDistinctive } from "./term.ts";

/** Below this share of the sentence, lines show that a name exists, and little of what the note says about it. */
const FIRM_COVERAGE = 0.5;
const SIGNATURE = /^(?:[a-z()]+ )*(?:def|fn|func|function|class|impl)\b/;

export function evidenceOf({ file, passage, probes, coverage, isPlaced }: FoundLines, assertion: Assertion): Evidence {
  const lines = file.lines();
  const terms = probes.flatMap(({ text, type, weight, pattern }, index): TiedTerm[] => {
    const hit = passage.hits[index];
    if (!hit) return [];
    const term = { text, type, weight: Math.round(weight * 10) };
    const line = lines[hit.line];
    const isLiteral = assertion.terms[index]?.isRequired || isDistinctive(term);
    if (!line || !hit.isCode || !isLiteral) return [term];
    const quantity =
      type === "number" && quantitiesIn(redactSecrets(line.code).text).find((each) => pattern.test(each));
    const under = printOf(contextHashes(lines, hit.line));
    return [{ ...term, print: printOf(safeTokenHashes(line)), under, ...(quantity && { quantity }) }];
  });
  // A signature only says where the lines are, and its annotations may change freely.
  const having = passage.hits.flatMap((hit) => (hit?.isCode ? (lines[hit.line] ?? []) : []));
  const statements = having.filter(({ code }) => !SIGNATURE.test(code));
  const core = new Set(statements.length > 0 ? statements : having);
  return {
    line: passage.centre + 1,
    terms,
    score: Math.round(scoreOf(passage.hits, probes) * 10),
    core: printOf([...core].map(hashOfLine)),
    block: printOf(blockAround(lines, passage.centre).flatMap((at) => (lines[at] ? hashOfLine(lines[at]) : []))),
    ...(isPlaced && { isPlaced }),
    ...(coverage < FIRM_COVERAGE && { isLoose: true }),
    ...(assertion.isExclusive
      ? { denies: "others", listing: printOf(safeTokenHashes(lines[passage.centre])) }
      : assertion.isNegative && { denies: "something" }),
  };
}

/** A short secret could be guessed from the hash of its token. */
export function safeTokenHashes(line: SourceLine | undefined): string[] {
  return tokenHashes(line && { ...line, code: redactSecrets(line.code).text });
}
