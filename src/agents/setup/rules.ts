import { existsSync } from "node:fs";
import { join } from "node:path";
import RULES from "../../../assets/rules.md" with { type: "text" };
import { UserError } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import { lineEnding } from "../config/dialect.ts";
import { type Change, destinationOf, readText, requireInside, requireWritable } from "../files.ts";
import type { RulesFile } from "../profile.ts";
import { agentsWith } from "../registry.ts";
import { isInstalled } from "./choose.ts";

const BEGIN = "<!-- moorline:begin -->";
const END = "<!-- moorline:end -->";

/** The file that most agents read, and then those of the agents that have their own. */
export function rulesFilesOf(project: string, env: Environment = process.env): RulesFile[] {
  const own = agentsWith("rulesFile").filter(
    (agent) =>
      !agent.rulesFile.isOptional || existsSync(join(project, agent.rulesFile.name)) || isInstalled(agent, env),
  );
  return [{ name: "AGENTS.md" }, ...own.map(({ rulesFile }) => rulesFile)];
}

/** Checks every file before any is written, so a fault in one changes none. */
export function planRules(project: string, action: "write" | "remove", env: Environment = process.env): Change[] {
  // One file may be a link to another.
  const distinct = new Map<string, RulesFile>();
  for (const file of rulesFilesOf(project, env)) distinct.getOrInsert(destinationOf(join(project, file.name)), file);
  return [...distinct.values()].flatMap(({ name, importLine }) => {
    const path = join(project, name);
    requireInside(project, path);
    const before = readText(path);
    const parts = splitAtBlock(path, before ?? "");
    // A file that we create must not hide the AGENTS.md that its agent has read so far.
    const importsShared = importLine && (before === undefined || parts.block.includes(importLine));
    const rules = importsShared ? `${importLine}\n\n${RULES}` : RULES;
    const after = action === "write" ? withBlock(parts, rules) : parts.block ? withoutBlock(parts) : before;
    if (after === before) return [];
    requireWritable(path);
    return [{ path, before, after }];
  });
}

interface Parts {
  head: string;
  block: string;
  tail: string;
}

function splitAtBlock(path: string, text: string): Parts {
  // A marker counts only on a line of its own, so prose can mention one.
  const markers = [...text.matchAll(new RegExp(`(?<=^\uFEFF?)(?:${BEGIN}|${END})(?=[ \t]*$)`, "gm"))];
  const [begin, end] = markers;
  if (!begin) return { head: text, block: "", tail: "" };
  if (markers.length !== 2 || begin[0] !== BEGIN || end?.[0] !== END) {
    throw new UserError(`${path} should have one ${BEGIN} and, after it, one ${END}. Correct the markers.`);
  }
  const stop = end.index + END.length;
  return { head: text.slice(0, begin.index), block: text.slice(begin.index, stop), tail: text.slice(stop) };
}

function withBlock({ head, block, tail }: Parts, rules: string): string {
  const newline = lineEnding(head + block + tail);
  const ours = `${BEGIN}\n${rules}${END}`.replaceAll("\n", newline);
  if (block) return head + ours + tail;
  if (head === "") return ours + newline;
  // Keep the file's final newline, or its lack of one, so that `withoutBlock` can restore the same bytes.
  return head.endsWith("\n") ? head + newline + ours + newline : head + newline + newline + ours;
}

function withoutBlock({ head, tail }: Parts): string | undefined {
  const rest = head ? head.replace(/(\r?\n){1,2}$/, "") + tail : tail.replace(/^\r?\n/, "");
  return rest || undefined;
}
