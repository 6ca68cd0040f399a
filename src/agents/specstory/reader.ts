import { basename } from "node:path";
import { stripSpans } from "../../base/spans.ts";
import { splitTranscriptPath } from "../locations.ts";
import { documentReader } from "../steps/from-document.ts";
import { StepList } from "../steps/numbered.ts";
import { type Step, timeOf } from "../steps/step.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { SPEAKER, storyIn } from "./story.ts";

/** Calls to tools and reasoning. Both are rendered for the eye, in ways that differ by agent, and are left out. */
const FOLDED = [/<(\/?)tool-use(?: [^<>]*)?>/g, /<(\/?)think>/g, /<(\/?)details>/g];
const SEPARATOR = /^(?:-{3,}|_{3,}|<!-- message-id: .* -->) *$/m;
/** As it stands in a heading, or in a file's name. */
const TIME = /(\d{4}-\d\d-\d\d)[ _T](\d\d)[:-](\d\d)(?:[:-](\d\d))?(Z|[+-]\d{4})?/;

export const reader: TranscriptReader = documentReader({
  client: "specstory",
  tools: { command: [], edit: [], read: [] },
  load,
});

function load(path: string): Step[] {
  const { file, id } = splitTranscriptPath(path);
  const story = storyIn(id ? file : path);
  if (!story) return [];
  const timeIn = (text = ""): number | undefined => {
    const [stated, day, hour, minute, second = "00", zone = ""] = TIME.exec(text) ?? [];
    const time = stated && timeOf(`${day}T${hour}:${minute}:${second}${zone}`);
    return time ? Math.min(time, story.changedAt) : undefined;
  };
  // Splitting gives each heading's three groups, and then what stands under it.
  const [head, ...parts] = FOLDED.reduce(stripSpans, story.text).split(SPEAKER);
  const at = timeIn(head) ?? timeIn(basename(file)) ?? story.changedAt;
  const undatedUntil = timeIn(parts[2]) ? undefined : story.changedAt;
  const list = new StepList({ type: "start", id: story.id, at, undatedUntil, cwd: story.project });
  for (let index = 0; index < parts.length; index += 4) {
    const [speaker, sidechain, details, body = ""] = parts.slice(index, index + 4);
    const pieces = body.split(SEPARATOR).flatMap((piece) => piece.trim() || []);
    const voice = sidechain ? "other-agent" : speaker === "User" ? "user" : "assistant";
    // A reply grows by a piece at a time, so each is a message of its own.
    for (const text of voice === "user" ? [pieces.join("\n\n")] : pieces) list.said(voice, text, timeIn(details));
  }
  return list.steps;
}
