import { fence } from "../../base/fence.ts";
import { clip } from "../../base/text.ts";
import { analyseFile, redactKeepingLines } from "../../knowledge/code/analyse-file.ts";
import type { Prompt } from "../../models/llm/complete.ts";
import type { Page } from "./page.ts";

/**
 * Limits on a prompt's parts, in characters. For a longer file the model gets its start and the parser's signatures.
 */
export const MOST = { source: 48_000, facts: 12_000, previous: 6000, children: 48_000 };

const RULES = `Write Markdown of at most 250 words: one sentence on its purpose, then the sections "Interface", "Invariants"
and "Failure behaviour", leaving out any with nothing to say. Put names and paths in backticks, exactly as they are given.
State only what the material shows. If an earlier page is given, keep each of its points that still holds, in its words.
Reply with the page alone.`;

export const FILE_TASK = `Write the reference page of one source file, for a developer who is about to change it. ${RULES}`;
const FOLDER_TASK = `Write the reference page of one folder from the pages of what it holds, saying how the parts fit together. ${RULES}`;

export async function filePrompt(path: string, text: string, before: Page | undefined): Promise<Prompt> {
  const { symbols, imports } = await analyseFile({ path, text });
  const facts = [
    ...imports.map(({ specifier }) => `imports ${specifier}`),
    ...symbols.map(({ kind, qualifiedName, signature }) => `${kind} ${qualifiedName}: ${signature}`),
  ];
  return promptOf(FILE_TASK, before, {
    "The file": path,
    "What the parser found": clip(facts.join("\n"), MOST.facts),
    // The source is redacted before it is cut, since half of a secret would not be recognised.
    "Its source": clip(redactKeepingLines(text), MOST.source),
  });
}

export function folderPrompt(path: string, children: Page[], before: Page | undefined): Prompt {
  const each = Math.max(Math.floor(MOST.children / children.length), 80);
  return promptOf(FOLDER_TASK, before, {
    "The folder": path,
    "The pages of its parts": clip(children.map(({ text }) => clip(text, each)).join("\n\n"), MOST.children * 1.1),
  });
}

function promptOf(system: string, before: Page | undefined, parts: Record<string, string>): Prompt {
  const all = Object.entries({ ...parts, "The earlier page": clip(before?.text ?? "", MOST.previous) });
  return { system, prompt: all.flatMap(([title, text]) => (text ? `${title}:\n${fence(text)}` : [])).join("\n\n") };
}
