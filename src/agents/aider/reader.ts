// In a chat, `#### ` starts the person's lines and `> ` Aider's own notices. The rest is the model's.
import { dirname } from "node:path";
import { splitTranscriptPath } from "../locations.ts";
import { documentReader } from "../steps/from-document.ts";
import { StepList } from "../steps/numbered.ts";
import type { Step } from "../steps/step.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { chatsIn } from "./chats.ts";

const PERSON = "####";
const NOTICE = ">";
/** The commands that pass their argument to the model. */
const ASKING = /^\/(?:ask|code|architect|context)\s+/;
const COMMAND = /^(?:\/[a-z-]+(?:\s|$)|!|<blank>$)/;
/** A fenced block of replacements. The file's name stands before the fence, or on the first line inside it. */
const EDIT_BLOCK = /^(?:(.+)\n```.*|```.*\n(.+))\n((?:<{5,9} SEARCH\n(?:(?![<>]{5}).*\n)*>{5,9} REPLACE\n+)+)```.*$/gm;
const REPLACEMENT = /^<{5,9} SEARCH\n([\s\S]*?)^={5,9}\n([\s\S]*?)^>{5,9} REPLACE/gm;

interface Run {
  mark: string;
  lines: string[];
}

export const reader: TranscriptReader = documentReader({
  client: "aider",
  tools: { command: ["git"], edit: ["edit"], read: [] },
  load,
});

function load(path: string): Step[] {
  const { file, id } = splitTranscriptPath(path);
  const chat = chatsIn(file).find((each) => each.id === id);
  if (!chat) return [];
  const list = new StepList({ type: "start", id, at: chat.startedAt, undatedUntil: chat.endedBy, cwd: dirname(file) });
  let proposed: RegExpExecArray[] = [];
  for (const { mark, lines } of runsOf(chat.text)) {
    const text = lines.join("\n").trim();
    if (mark === PERSON && (ASKING.test(text) || !COMMAND.test(text))) list.said("user", text.replace(ASKING, ""));
    if (mark === NOTICE) for (const line of lines) addOutcome(list, line, proposed);
    if (mark || !text) continue;
    proposed = [...text.matchAll(EDIT_BLOCK)];
    list.said("assistant", text.replace(EDIT_BLOCK, "").replace(/\n{3,}/g, "\n\n"));
  }
  return list.steps;
}

/**
 * A model writes headings and quotations too. Aider ends its own such lines with two spaces, which tells them apart
 * unless an editor has trimmed the file. Then only a fenced block does.
 */
function runsOf(text: string): Run[] {
  const padded = [PERSON, NOTICE].filter((mark) => new RegExp(`^${mark} .* {2}$`, "m").test(text));
  const runs: Run[] = [];
  let isFenced = false;
  for (const line of text.split("\n")) {
    const found = /^(####|>)(?: |$)/.exec(line)?.[1] ?? "";
    const mark: string = (padded.includes(found) ? line.endsWith("  ") : !isFenced) ? found : "";
    isFenced = mark ? false : line.startsWith("```") !== isFenced;
    if (runs.at(-1)?.mark !== mark) runs.push({ mark, lines: [] });
    runs.at(-1)?.lines.push(mark ? line.slice(mark.length + 1).trimEnd() : line);
  }
  return runs;
}

function addOutcome(list: StepList, notice: string, proposed: RegExpExecArray[]): void {
  const [, hash, subject] = /^Commit ([\da-f]{7,64}) (.+)/.exec(notice) ?? [];
  if (hash) list.called("git", { command: "git commit" }, { output: `[HEAD ${hash}] ${subject}` });
  const path = /^Applied edit to (.+)/.exec(notice)?.[1];
  if (!path) return;
  const edits = proposed
    .filter(([, above, inside]) => (above ?? inside)?.replace(/[`*:]/g, "").trim() === path)
    .flatMap(([, , , body = ""]) => [...body.matchAll(REPLACEMENT)])
    .map(([, old_string, new_string]) => ({ old_string, new_string }));
  list.called("edit", { path, edits });
}
