import type { Entry } from "../../store/entries/entry.ts";
import type { Answer } from "../rank/outcomes/answers.ts";
import type { Found } from "../rank/search.ts";
import type { Explain } from "./explain.ts";
import type { Recalled } from "./prompt.ts";

/** What each step of `chooseExcerpts` came to. */
interface Choice {
  found: Found;
  /** The notes that cleared the bar. They keep the reason with their score, unless something else decided. */
  relevant: Entry[];
  rules: Entry[];
  decisions: Entry[];
  /** Every note that was in line for a place. */
  wanted: Entry[];
  replacements: Entry[];
  answers: Answer[];
  fixes: Recalled[];
  /** What is given, and the most lines that may be. */
  lines: Recalled[];
  most: number;
  isNew(entry: Entry): boolean;
  isSummary(entry: Entry): boolean;
  decisionAfter(answer: Answer): Entry | undefined;
}

export function explainChoice(choice: Choice, explain: Explain): void {
  const { found, relevant, rules, decisions, lines } = choice;
  const isGiven = ({ seq }: Entry): boolean => lines.some((line) => line.seq === seq || line.quoted?.includes(seq));
  const noRoom = `it is relevant, but better lines fill prompt_excerpts (${choice.most})`;
  if (found.keywordsOnly) explain("Matches by meaning", found.keywordsOnly);
  if (found.hits.length === 0) explain("Everything else", "nothing more matches the prompt");
  for (const entry of relevant) {
    if (!choice.isNew(entry)) explain(entry, "the agent has been given it already");
    else if (choice.isSummary(entry)) explain(entry, "it only sums up messages, which can be quoted instead");
  }
  for (const answer of choice.answers.filter(({ entry }) => !isGiven(entry))) {
    explain(answer.entry, choice.decisionAfter(answer) ? "a later decision replaces it" : noRoom);
  }
  for (const entry of choice.wanted) {
    if (!isGiven(entry)) explain(entry, noRoom);
    else if (rules.includes(entry)) explain(entry, "it is a rule about what the prompt asks for");
    else if (decisions.includes(entry)) explain(entry, "it is a later decision than the matching conversation");
    else if (!relevant.includes(entry)) explain(entry, "it is a rule that you stated in the matching conversation");
  }
  for (const entry of choice.replacements) explain(entry, "it seems to replace a relevant note");
  for (const { line } of choice.fixes) explain(line, "the prompt quotes an error that was fixed before");
}
