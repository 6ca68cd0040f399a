// The skills and agents that we put in an agent's folder. They are the user's to edit.
import { basename, join } from "node:path";
import { merge } from "node-diff3";
import SKILL from "../../../assets/plugin/skills/moorline/SKILL.md" with { type: "text" };
import { lineEnding } from "../config/dialect.ts";
import { readText } from "../files.ts";
import type { Plan } from "./plan.ts";

/** File contents, keyed by path within the agent's folder. */
export type Texts = Record<string, string>;

export const MEMORY_SKILL: Texts = { "skills/moorline/SKILL.md": SKILL };

/** Brings each file up to date, keeping the user's edits to it. */
export function installTexts(plan: Plan, folder: string, texts: Texts): void {
  for (const [name, text] of Object.entries(texts)) {
    const path = join(folder, name);
    const local = readText(path);
    const base = plan.receipt.shipped[name] ?? "";
    plan.receipt.shipped[name] = text;
    if (local === undefined) {
      plan.replace(path, text);
      continue;
    }
    const { conflict, result } = merge(local.split(/\r?\n/), base.split("\n"), text.split("\n"));
    if (conflict) {
      plan.replace(`${path}.new`, text);
      plan.notices.push(
        `Your edits to ${path} conflict with this release's text, which is beside it as ${basename(path)}.new.`,
      );
    } else {
      plan.replace(path, result.join(lineEnding(local)));
    }
  }
}

export function removeTexts(plan: Plan, folder: string, texts: Texts): void {
  for (const [name, text] of Object.entries(texts)) {
    const shipped = plan.receipt.shipped[name];
    for (const file of [join(folder, name), join(folder, `${name}.new`)]) {
      const local = readText(file);
      if (local === undefined) continue;
      if (local === text || local === shipped) plan.replace(file, undefined);
      else if (shipped) plan.notices.push(`${file} has your edits, so it stays.`);
    }
  }
}
