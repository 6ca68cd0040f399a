import { join } from "node:path";
import { merge } from "node-diff3";
import SKILL from "../../assets/plugin/skills/moorline/SKILL.md" with { type: "text" };
import type { Environment } from "../base/settings.ts";
import { lineEnding } from "./config/dialect.ts";
import { readText } from "./files.ts";
import { type AgentName, agentFolder } from "./locations.ts";
import type { Plan } from "./plan.ts";

export function skillPath(agent: AgentName, env: Environment): string {
  return join(agentFolder(agent, env), "skills", "moorline", "SKILL.md");
}

/** Brings the skill up to date, keeping the user's edits to it. */
export function installSkill(plan: Plan, path: string): void {
  const local = readText(path);
  const base = plan.receipt.skill ?? "";
  plan.receipt.skill = SKILL;
  if (local === undefined) {
    plan.replace(path, SKILL);
    return;
  }
  const { conflict, result } = merge(local.split(/\r?\n/), base.split("\n"), SKILL.split("\n"));
  if (conflict) {
    plan.replace(`${path}.new`, SKILL);
    plan.notices.push(`Your edits to ${path} conflict with this release's text, which is beside it as SKILL.md.new.`);
  } else {
    plan.replace(path, result.join(lineEnding(local)));
  }
}

export function removeSkill(plan: Plan, path: string): void {
  for (const file of [path, `${path}.new`]) {
    const local = readText(file);
    if (local === undefined) continue;
    if (local === SKILL || local === plan.receipt.skill) plan.replace(file, undefined);
    else plan.notices.push(`${file} has your edits, so it stays.`);
  }
}
