// The end of `setup`: what Moorline now knows, and the command that shows each part.
import type { Settings } from "../../../base/settings.ts";
import { count } from "../../../base/text.ts";
import type { Findings, LineFinding } from "../../../knowledge/claims/instructions/finding.ts";
import { LEARN_JOB } from "../../../knowledge/rules/queue.ts";
import { listConversations } from "../../../knowledge/sessions/history.ts";
import { checkDocs } from "../../../operations/claims/check-docs.ts";
import { findingText } from "../../../operations/claims/docs-wording.ts";
import { knownFixes } from "../../../search/recall/fixes/known.ts";
import { openStore } from "../../../store/db/store.ts";
import { countEntries } from "../../../store/entries/browse.ts";
import { LEARNT_TAG } from "../../../store/entries/learnt.ts";
import { type Group, shelvesIn } from "../../../store/indexes/shelves.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { FOR_PERSON, messages, showProgress } from "../terminal.ts";

const CHECK_LIMIT_MS = 15_000;
const FINDINGS_SHOWN = 5;
/** SQLite's word for no limit. */
const ALL = -1;

/** Of every project in the home. */
interface Found {
  conversations: number;
  projects: number;
  rules: number;
  fixes: number;
}

type Row = [what: string, command: string];

export async function summarise(settings: Settings): Promise<{ found: Found; findings: LineFinding[] }> {
  const found = await countLearnt(settings);
  const checked = await checkInstructions(settings);
  const findings = checked?.findings ?? [];
  if (findings.length > 0) messages.info("");
  for (const finding of findings.slice(0, FINDINGS_SHOWN)) messages.info(findingText(finding, FOR_PERSON));

  const learnt = [...historyRows(found), ...(checked ? [instructionRow(checked)] : [])];
  const next: Row[] = [
    ["See what an agent is told here", "moorline brief"],
    ["Browse it all", "moorline view"],
  ];
  const width = Math.max(...[...learnt, ...next].map(([what]) => what.length));
  for (const [heading, rows] of Object.entries({ Found: learnt, Next: next })) {
    const lines = rows.map(([what, command]) => `  ${what.padEnd(width)}  ${command}`.trimEnd());
    messages.info(["", heading, ...lines].join("\n"));
  }
  return { found, findings };
}

async function countLearnt(settings: Settings): Promise<Found> {
  using store = openStore(settings.home, "write");
  // The worker would come to this only after `setup` has ended.
  if (settings.mode === "trusted" && store.value("SELECT 1 FROM jobs WHERE kind = ?", LEARN_JOB)) {
    const { learnRules } = await import("../../../knowledge/rules/learn.ts");
    await learnRules({ store, giveWay: async () => showProgress("Reading the conversations for rules") });
  }
  const shelvesOf = (group: Group): number[] => shelvesIn(store, { groups: [group] }).map(({ seq }) => seq);
  const conversations = listConversations(store, undefined, ALL);
  return {
    conversations: conversations.length,
    projects: new Set(conversations.map(({ project }) => project)).size,
    rules: countEntries(store, { shelves: shelvesOf("notes"), filter: { tags: [LEARNT_TAG] } }),
    fixes: knownFixes(store, { shelves: shelvesOf("sessions"), filter: {} }).length,
  };
}

/** Checks the instruction files of the repository that `setup` runs in, if it has any. */
async function checkInstructions(settings: Settings): Promise<Findings | undefined> {
  const checkout = locateCheckout(process.cwd());
  if (!checkout.git || !Bun.which("git")) return undefined;
  const options = { deadline: performance.now() + CHECK_LIMIT_MS, progress: showProgress };
  const result = await checkDocs(checkout, settings, options);
  return result.files.length > 0 ? result : undefined;
}

function historyRows({ conversations, projects, rules, fixes }: Found): Row[] {
  if (conversations === 0) return [["No conversation recorded yet", ""]];
  const row = (amount: number, what: string, command: string): Row => [
    what,
    amount > 0 ? `moorline ${command} --all-projects` : "",
  ];
  return [
    row(conversations, `${count(conversations, "conversation")} in ${count(projects, "project")}`, "sessions"),
    row(rules, `${count(rules, "rule")} learnt from your words`, `list --tag ${LEARNT_TAG}`),
    row(fixes, `${count(fixes, "fix", "fixes")} for failed commands`, "list --fixes"),
  ];
}

function instructionRow({ findings, unfinished }: Findings): Row {
  const lines = new Set(findings.map(({ path, line }) => `${path}:${line}`)).size;
  const what = `${count(lines, "outdated instruction line")}${unfinished ? " so far" : ""}`;
  return [what, lines > 0 || unfinished ? "moorline check --docs" : ""];
}
