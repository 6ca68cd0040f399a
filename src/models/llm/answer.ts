import { fence } from "../../base/fence.ts";
import { complete } from "./complete.ts";
import type { Payer } from "./meter.ts";

const NO_EVIDENCE = "NO_EVIDENCE";
const CITING = `After each statement, cite the entries behind it by their ids in square brackets, as they are given.
An entry marked STALE may be out of date, and one marked CONTRADICTED no longer matches the code: say so if you use it.`;

const ANSWER = `Answer a question about a software project from the entries of its memory, and from nothing else. Be brief.
${CITING}
If the entries do not answer the question, reply with only ${NO_EVIDENCE}.`;

const RECAP = `Write a recap of these entries from a software project's memory, for a developer who is returning to it:
what was decided and why, where the work stands, and what to watch out for. Use the entries alone, in under 250 words.
${CITING}`;

const ID = "[0-9a-f]{8,24}";
// Models often set an id as code, label it, or choose other brackets.
const IDS = String.raw`(?:(?:ids?|entry|entries|sources?):? +)?(\x60?${ID}(?:[,; \x60]+${ID})*\x60?)`;
const CITATION = new RegExp(String.raw`(?:(?<!\w)[[(]|【)${IDS}[\])】]`, "gi");

export interface Cited {
  text: string;
  /** The full ids of the entries that it cites, in order. */
  cited: string[];
  /** What it cited without having been given it. */
  invented: string[];
}

/** The model's answer from `evidence`, which the caller has fenced. Gives nothing if it finds no answer there. */
export async function answerFrom(evidence: string, question: string, payer: Payer): Promise<string | undefined> {
  const text = await complete("answer", { system: ANSWER, prompt: `${evidence}\n\nQuestion: ${question}` }, payer);
  return text.replace(/^\W+/, "").startsWith(NO_EVIDENCE) ? undefined : text;
}

export function recapOf(evidence: string, focus: string | undefined, payer: Payer): Promise<string> {
  const prompt = focus ? `Centre it on this entry:\n${fence(focus)}\n\nIts links:\n${evidence}` : evidence;
  return complete("summary", { system: RECAP, prompt }, payer);
}

/** An id that the model was not given is struck from the text, so that it cannot pass for a source. */
export function checkCitations(reply: string, given: string[]): Cited {
  const cited = new Set<string>();
  const invented = new Set<string>();
  const fullId = (written: string): string | undefined => given.find((each) => each.startsWith(written));
  const checked = (written: string): string => {
    const id = fullId(written);
    (id ? cited : invented).add(id ?? written);
    return `[${id ? written : "no such source"}]`;
  };
  const text = reply.replace(CITATION, (whole, list: string) => {
    const ids = list.toLowerCase().match(/\w+/g) ?? [];
    // Round brackets may hold a commit id or a number, so they count as a citation only if every id is known.
    return whole.startsWith("(") && !ids.every(fullId) ? whole : ids.map(checked).join("");
  });
  return { text, cited: [...cited], invented: [...invented] };
}
