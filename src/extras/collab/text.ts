// Limits on a message's text, and parsers for the two structured kinds: task lists and capabilities.
import { UserError } from "../../base/errors.ts";
import { withoutFenced } from "../../base/fence.ts";
import { count, oneLine, quoted } from "../../base/text.ts";
import { admit } from "../../store/entries/intake.ts";
import type { Task } from "./records.ts";

export const MAX_TEXT_CHARS = 32_000;
/** The limit for short texts: a failure, a checkpoint, a reason, a path or a URL. */
export const MAX_REMARK_CHARS = 2048;
const MAX_TASKS = 15;
const MAX_CAPABILITY_CHARS = 512;

/** `1. Title`, which models also set in bold, as a heading, or as `Task 1: Title`. */
const NUMBERED = /^(\s*)(?:#{1,6} +)?(\*\*)?(?:(\d{1,6})[.)]|Task (\d{1,6})[.:]?)(?:\*\*)?(?:\s+|$)(.*)/i;
const DIVIDER = /^(?:#{1,6}(?: |$)|[-*_]{3,}\s*$)/;
const BULLET = /^\s*[-*+•](?:\s+|$)(?:\[[ x]\](?:\s+|$))?(.*)/i;

/** Cleans and redacts a message's text as for a note. The kinds of secret that were removed are added to `redacted`. */
export function admitText(name: string, given: string, maxChars: number, redacted: string[]): string {
  if (given.length > maxChars) {
    throw new UserError(`The ${name} has ${count(given.length, "character")}, over the limit of ${maxChars}.`);
  }
  if (!withoutFenced(given).trim()) throw new UserError(`The ${name} is empty, or only quotes what was recalled.`);
  const admitted = admit({ text: given });
  redacted.push(...admitted.redacted);
  return admitted.fields.text;
}

/** Parses numbered titles, each followed by a list of acceptance criteria. Any other line continues the one above. */
export function parseTasks(text: string): Task[] {
  const tasks: Task[] = [];
  let lastInnerNumber = 0;
  for (const line of text.split("\n").filter((each) => each.trim())) {
    const item = numberedItem(line);
    const bullet = BULLET.exec(line);
    const task = tasks.at(-1);
    if (task && item?.isIndented && item.id === lastInnerNumber + 1) {
      lastInnerNumber = item.id;
      task.criteria.push(item.title);
    } else if (item) {
      const { id, title } = item;
      if (task && id <= task.id) throw new UserError(`Task ${id} follows task ${task.id}. The numbers must rise.`);
      lastInnerNumber = 0;
      tasks.push({ id, title, criteria: [] });
    } else if (DIVIDER.test(line)) continue;
    else if (!task) throw new UserError(`${quoted(line, 60)} is not a numbered task.`);
    else if (bullet) task.criteria.push(oneLine(bullet[1] ?? ""));
    else if (task.criteria.length > 0) task.criteria.push(continued(task.criteria.pop() ?? "", line));
    else task.title = continued(task.title, line);
  }
  if (tasks.length === 0 || tasks.length > MAX_TASKS) {
    throw new UserError(`The list has ${count(tasks.length, "task")}, and takes 1 to ${MAX_TASKS}.`);
  }
  for (const { id, title, criteria } of tasks) {
    if (!title) throw new UserError(`Task ${id} has no title.`);
    if (!criteria.some(Boolean)) throw new UserError(`Task ${id} has no acceptance criterion.`);
  }
  return tasks.map((task) => ({ ...task, criteria: task.criteria.filter(Boolean) }));
}

function numberedItem(line: string): { id: number; title: string; isIndented: boolean } | undefined {
  const [matched, indent = "", bold, number, taskNumber, rest = ""] = NUMBERED.exec(line) ?? [];
  if (matched === undefined) return undefined;
  const title = oneLine(bold ? rest.replaceAll("**", "") : rest);
  return { id: Number(number ?? taskNumber), title, isIndented: /\t| {2}/.test(indent) };
}

function continued(start: string, line: string): string {
  const rest = oneLine(line);
  return start && rest ? `${start} ${rest}` : start || rest;
}

export function formatTasks(tasks: Task[]): string {
  return tasks
    .flatMap(({ id, title, criteria }) => [`${id}. ${title}`, ...criteria.map((each) => `- ${each}`)])
    .join("\n");
}

/** Parses one capability a line, written as `name` or `name: description`. */
export function parseCapabilities(text: string): { name: string; description: string | null }[] {
  const lines = text.split("\n").flatMap((line) => oneLine(BULLET.exec(line)?.[1] ?? line) || []);
  return lines.map((line) => {
    const [name = "", ...rest] = line.split(/:(?: |$)/);
    const description = rest.join(": ") || null;
    if (name && Math.max(name.length, description?.length ?? 0) <= MAX_CAPABILITY_CHARS) return { name, description };
    throw new UserError(`A capability is "name: description", each of up to ${MAX_CAPABILITY_CHARS} characters.`);
  });
}
