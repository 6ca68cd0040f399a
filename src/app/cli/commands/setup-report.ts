import { type Change, diffOf } from "../../../agents/files.ts";
import type { SetupResult } from "../../../agents/setup/result.ts";
import { messages } from "../terminal.ts";

export interface ResultLabels {
  changed: string;
  unchanged: string;
}

export function printResults(results: SetupResult[], labels: ResultLabels): void {
  for (const { client, changes, notices, error } of results) {
    messages.info(`${client.title}: ${error ?? (changes.length > 0 ? labels.changed : labels.unchanged)}`);
    for (const change of changes) messages.info(`  ${describeChange(change)}`);
    for (const notice of notices) messages.info(`  ${notice}`);
  }
}

export function describeChange(change: Change): string {
  return `${actionOf(change).padEnd(6)} ${change.path}`;
}

export function printDiffs(changes: Change[]): void {
  process.stdout.write(changes.map(diffOf).join(""));
}

export function changeAsJson(change: Change, withDiff: boolean): object {
  return { path: change.path, action: actionOf(change), ...(withDiff && { diff: diffOf(change) }) };
}

export function resultsAsJson(results: SetupResult[], withDiffs: boolean): object[] {
  return results.map(({ client, changes, notices, error }) => ({
    client: client.name,
    changes: changes.map((change) => changeAsJson(change, withDiffs)),
    notices,
    error: error ?? null,
  }));
}

/** Asks only on a terminal. Elsewhere the command itself is the consent: its edits are backed up and reversible. */
export async function userAgrees(preview: SetupResult[], gitHooks: Change[]): Promise<boolean> {
  const changes = [...preview.flatMap((result) => result.changes), ...gitHooks];
  if (changes.length === 0 || !process.stdin.isTTY || !process.stderr.isTTY) return true;
  for (const { client, changes } of preview.filter((result) => result.changes.length > 0)) {
    messages.info(client.title);
    for (const change of changes) messages.info(`  ${describeChange(change)}`);
  }
  for (const change of gitHooks) messages.info(describeChange(change));
  const { confirm } = await import("@clack/prompts");
  const agrees = (await confirm({ message: "Make these changes?", output: process.stderr })) === true;
  if (!agrees) messages.info("Nothing was changed.");
  return agrees;
}

function actionOf({ before, after }: Change): string {
  return before === undefined ? "create" : after === undefined ? "delete" : "edit";
}
