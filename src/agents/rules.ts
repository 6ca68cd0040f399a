import { join } from "node:path";
import RULES from "../../assets/rules.md" with { type: "text" };
import { UserError } from "../base/errors.ts";
import { lineEnding } from "./config/dialect.ts";
import { type Change, destinationOf, readText, requireInside, requireWritable } from "./files.ts";

const BEGIN = "<!-- moorline:begin -->";
const END = "<!-- moorline:end -->";
const IMPORT_AGENTS = "@AGENTS.md";

/** Checks both files before either is written, so a fault in one changes neither. */
export function planRules(project: string, action: "write" | "remove"): Change[] {
  const agents = join(project, "AGENTS.md");
  const claude = join(project, "CLAUDE.md");
  const paths = destinationOf(agents) === destinationOf(claude) ? [agents] : [agents, claude];
  return paths.flatMap((path) => {
    requireInside(project, path);
    const before = readText(path);
    const parts = splitAtBlock(path, before ?? "");
    // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so one that we create has to pull it in.
    const importsAgents = path === claude && (before === undefined || parts.block.includes(IMPORT_AGENTS));
    const rules = importsAgents ? `${IMPORT_AGENTS}\n\n${RULES}` : RULES;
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
  // The file goes on ending as it did, which lets `withoutBlock` give back the same bytes.
  return head.endsWith("\n") ? head + newline + ours + newline : head + newline + newline + ours;
}

function withoutBlock({ head, tail }: Parts): string | undefined {
  const rest = head ? head.replace(/(\r?\n){1,2}$/, "") + tail : tail.replace(/^\r?\n/, "");
  return rest || undefined;
}
