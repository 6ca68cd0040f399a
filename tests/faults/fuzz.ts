// Every parser that we wrote, fed with the pieces that mean something to any of them.

import { ok } from "node:assert";
import * as fc from "fast-check";
import { wire as claudeWire } from "../../src/agents/claude/wire.ts";
import { wire as codexWire } from "../../src/agents/codex/wire.ts";
import { cleanTurn } from "../../src/agents/transcripts/clean.ts";
import { editsIn } from "../../src/agents/transcripts/edits.ts";
import { parsePayload } from "../../src/app/hooks/input.ts";
import { UserError } from "../../src/base/errors.ts";
import { withoutFenced } from "../../src/base/fence.ts";
import { MAX_ENTRY_BYTES } from "../../src/base/limits.ts";
import { stripPrivate } from "../../src/base/redact/private.ts";
import { oneLine } from "../../src/base/text.ts";
import { parseTime } from "../../src/base/time.ts";
import { parseCapabilities, parseTasks } from "../../src/extras/collab/text.ts";
import { findCitations } from "../../src/knowledge/claims/citations/find.ts";
import { readManifest } from "../../src/knowledge/claims/manifests/dependencies.ts";
import { markdownSections } from "../../src/knowledge/code/chunks-markdown.ts";
import { periodIn } from "../../src/search/rank/period.ts";
import { sentencesOf } from "../../src/search/recall/sentences.ts";
import { admit } from "../../src/store/entries/intake.ts";
import { parseQuery } from "../../src/store/indexes/query.ts";
import { termsOf } from "../../src/store/indexes/terms.ts";
import { parseFrontMatter } from "../../src/transfer/exchange/front-matter.ts";
import { parseLine } from "../../src/transfer/exchange/line.ts";
import { describe } from "../../src/transfer/exchange/notes/describe.ts";
import { NoteFields } from "../../src/transfer/exchange/notes/note-fields.ts";
import { splitNote } from "../../src/transfer/exchange/notes/properties.ts";
import { parseNoteFile } from "../../src/transfer/share/note-file.ts";

const MANIFESTS = ["package.json", "Cargo.toml", "pyproject.toml", "requirements.txt", "go.mod", "pom.xml", "Gemfile"];
const hookPayload = (fields: object) => ({ session_id: "s", hook_event_name: "PreToolUse", ...fields });

export const PARSERS: Record<string, (text: string) => unknown> = {
  query: (text) => periodIn(parseQuery(text).text),
  terms: termsOf,
  date: parseTime,
  label: oneLine,
  note: (text) => admit({ text }),
  claims: findCitations,
  sentences: (text) => sentencesOf(text, ["a"]),
  spans: (text) => stripPrivate(withoutFenced(text)),
  turn: cleanTurn,
  headings: (text) => markdownSections(text.split("\n")),
  "front matter": (text) => parseFrontMatter(`---\n${text}\n---\nbody`),
  markdown: parseFrontMatter,
  "imported note": (text) => describe(new NoteFields(splitNote(`---\n${text}\n---`).properties), "", "a.md", 0),
  "imported field": (text) => describe(new NoteFields(splitNote(`---\ntags: ${text}\n---`).properties), "", "a.md", 0),
  "shared note": (text) => parseNoteFile("note-0123abcd.md", Buffer.from(`---\n${text}\n---\nbody`)),
  "import line": (text) => parseLine(JSON.stringify({ text, tags: text, created_at: text })),
  "hook payload": (text) => claudeWire.parse(parsePayload(text)),
  patch: (text) => codexWire.parse(hookPayload({ tool_name: "apply_patch", tool_input: { command: text } })),
  edits: (text) => editsIn({ command: `cat > a <<END\n${text}`, patch: `*** Begin Patch\n${text}` }),
  tasks: (text) => parseTasks(`1. ${text}`),
  capabilities: parseCapabilities,
  ...Object.fromEntries(MANIFESTS.map((name) => [name, (text: string) => readManifest(name, text)])),
};

const PIECES = [
  ..." \t\n\r\0`'\"\\/.,:;=@#*&!?|^~$%_-+<>()[]{}aA1é語😀\ud800\u0301\u202e\ufeff",
  ...[
    "  ",
    "\n  ",
    "\r\n",
    "---\n",
    "```",
    "# ",
    "- ",
    "1. ",
    "a: ",
    "? ",
    "&a ",
    "*a",
    "<<: ",
    "!!",
    "\x1b[",
    "\x1b]",
  ],
  ...["kind: ", "tags: ", "links: ", "claims: ", "id: ", "__proto__", "constructor", "null", "1e999", "-0", "true"],
  ...["src/a.ts", "../", "a.b", "a::b", "f()", "fooBar", "a_b", "v1.2", "@1", ">=", "http://", "the ", " of ", "not "],
  ...["last ", "3 days ago", "in May ", "2026-02-", "week", "<private>", "</private>", "<moorline-memory>"],
  ...["<system-reminder>", "password=", "Bearer ", "-----BEGIN PRIVATE KEY-----", "*** Update File: ", "<!--"],
  ...["[dependencies]\n", '{"dependencies":', "require (", "<dependency>", "<artifactId>", "gem '"],
];

/** Processor time, which a busy machine does not stretch. A parser that is quadratic takes minutes at this size. */
const MAX_SECONDS = 5;

function parseOrRefuse(name: string, text: string) {
  try {
    PARSERS[name](text);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

const pieces = (maxLength: number) =>
  fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength, size: "max" }).map((list) => list.join(""));

/** Any text is parsed, or refused with a message for the user. A pattern repeated to an entry's limit ends soon. */
export function fuzz(name: string, runs: number, seed: number) {
  fc.assert(
    fc.property(pieces(30), (text) => parseOrRefuse(name, text)),
    { seed, numRuns: runs },
  );
  const endsSoon = (unit: string, ending: string) => {
    const before = process.cpuUsage().user;
    parseOrRefuse(name, `${ending}${unit.repeat((MAX_ENTRY_BYTES - 100) / Buffer.byteLength(unit))}${ending}`);
    const seconds = (process.cpuUsage().user - before) / 1e6;
    ok(seconds < MAX_SECONDS, `${name} took ${seconds} s`);
  };
  fc.assert(fc.property(pieces(2), pieces(1), endsSoon), { seed, numRuns: Math.ceil(runs / 100), endOnFailure: true });
}
