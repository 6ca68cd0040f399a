// An invented project with a past, for pictures of the dashboard. Its notes, code and conversations are model-written.
import { derivedId } from "../src/base/ids.ts";
import { DAY_MS } from "../src/base/time.ts";
import { agent, PATIENT } from "../tests/hooks/agent.ts";
import { loadProjectNotes } from "../tests/support/project-notes.ts";
import type { Sandbox } from "../tests/support/sandbox.ts";
import { ClaudeTranscript, CodexTranscript, type TranscriptOptions } from "../tests/support/transcripts.ts";

const RETRY = `const MAX_ATTEMPTS = 10;

export function nextAttempt(delivery: Delivery, clock: Clock): Date | null {
  if (delivery.attempts >= MAX_ATTEMPTS) return null;
  const seconds = 30 * 2 ** delivery.attempts;
  return clock.after(Math.min(seconds, 6 * HOUR));
}
`;
const JITTERED = RETRY.replace(
  "  return clock.after(Math.min(seconds, 6 * HOUR));",
  "  const jitter = 0.5 + Math.random();\n  return clock.after(Math.min(seconds * jitter, 12 * HOUR));",
);
const VAT = `export function vatOf(line: Line): Money {
  return roundHalfEven(line.net * line.rate);
}
`;
const LEGACY = `export function exportDatev(invoices: Invoice[]): string {
  return invoices.map(toDatevRow).join("\\r\\n");
}
`;

const INSTRUCTIONS = "# Ledgerline\n\nAccounting exports are written by `src/export/datev.ts`.\n";
const NO_COLUMN = 'error: column "credit_note_id" of relation "invoices" does not exist';

/** A branch, what was asked there, the file that changed, and the agent's last word. */
const WORK = [
  [
    "refunds",
    "Refund an invoice in part, with a credit note.",
    "src/credit.ts",
    "Partial refunds now issue a credit note.",
  ],
  ["typst", "Render invoice PDFs without the browser.", "src/pdf/render.ts", "Typst renders them in a background job."],
  [
    "dunning",
    "Why did the day 14 reminder go out twice?",
    "src/dunning.ts",
    "Two pods took the same job. It is unique now.",
  ],
  [
    "vat-check",
    "Accept VAT numbers while the EU service is down.",
    "src/tax/vat.ts",
    "They are checked again within a day.",
  ],
  [
    "rate-limit",
    "Raise the public rate limit to 600 a minute.",
    "src/api/limits.ts",
    "Raised, and the headers report it.",
  ],
  [
    "month-end",
    "Renewals on the 31st drift to the 28th. Fix that.",
    "src/periods.ts",
    "Periods count from the anchor date.",
  ],
  [
    "csv-export",
    "Make the export open properly in German Excel.",
    "src/export/csv.ts",
    "It has a BOM and semicolons now.",
  ],
] as const;
const PAST_CONVERSATIONS = 42;

/** Fills the sandbox. */
export async function fillShowcase(box: Sandbox): Promise<void> {
  box.commit({
    "src/webhooks/retry.ts": RETRY,
    "src/tax/vat.ts": VAT,
    "src/export/datev.ts": LEGACY,
    "AGENTS.md": INSTRUCTIONS,
  });
  const save = async (text: string, ...flags: string[]): Promise<string> =>
    (await box.json(["remember", text, "--author", "claude-code", ...flags])).id;
  await save("`vatOf` in src/tax/vat.ts is the only place where tax is rounded.", "--tag", "tax");
  await save(
    "The accountants' file comes from `exportDatev` in src/export/datev.ts, and needs CRLF.",
    "--kind",
    "gotcha",
  );
  await box.json(["project", "rename", "project", "ledgerline"]);
  await loadProjectNotes(box);
  const wait = (hours: number): string =>
    `\`nextAttempt\` in src/webhooks/retry.ts doubles the wait after each failed delivery, up to ${hours} hours. ` +
    "It has no jitter, so a customer's outage ends in a burst of retries.";
  const stale = await save(wait(4), "--kind", "gotcha", "--tag", "webhooks", "--importance", "4");
  await box.json(["revise", stale, wait(6)]);
  await box.json(["link", stale, derivedId("ledgerline", "retries-new"), "--type", "part_of"]);
  lessons(box);
  await pastConversations(box);
  await latestConversation(box);
  box.git(["rm", "-q", "src/export/datev.ts"]);
  box.git(["commit", "-q", "-m", "Drop the DATEV export"]);
  await Bun.write(`${box.cwd}/src/webhooks/retry.ts`, JITTERED);
  box.git([
    "commit",
    "-q",
    "-a",
    "-m",
    "Spread webhook retries out",
    "--author",
    "Claude Code <agent@example.invalid>",
  ]);
  await box.json(["index", "--wait"]);
}

/** Reads in conversations with both clients, spread over the last month. */
export async function pastConversations(box: Sandbox, amount = PAST_CONVERSATIONS): Promise<void> {
  for (let index = 0; index < amount; index++) {
    const [branch, request, file, reply] = WORK[Math.floor((index * WORK.length) / amount)] ?? WORK[0];
    const startedAt = Date.now() - (29 - (28 * index) / amount + Math.sin(index) / 2) * DAY_MS;
    const transcript = new (index % 3 === 1 ? CodexTranscript : ClaudeTranscript)({ cwd: box.cwd, branch, startedAt });
    transcript.user(request).edit(`${box.cwd}/${file}`).command("pnpm test", "212 passed");
    transcript.assistant(reply, 20_000 + ((index * 37_000) % 110_000)).save(box.userHome);
  }
  for (const client of ["claude", "codex"]) await box.json(["import", "--from", client, "--wait"]);
  for (const [branch] of WORK.slice(0, -2)) await box.json(["task", branch, "--outcome", "merged"]);
}

/** Conversations that teach two rules and a fix. */
function lessons({ cwd, userHome }: Sandbox): void {
  const daysAgo = (days: number): TranscriptOptions => ({ cwd, startedAt: Date.now() - days * DAY_MS });
  new CodexTranscript(daysAgo(2))
    .user("Add the customer's VAT number to invoices.")
    .assistant("I added the column to the last migration.")
    .user("never edit a migration that has shipped, add a new one")
    .assistant("It is in a new migration now.")
    .save(userHome);
  new ClaudeTranscript(daysAgo(4))
    .user("Seed the demo customers. From now on, run the tests before you commit.")
    .command("pnpm seed", NO_COLUMN, 1)
    .assistant("The column is missing because the local database is behind on migrations.")
    .command("pnpm db:migrate")
    .command("pnpm seed", "Seeded 40 customers")
    .assistant("They are seeded.")
    .save(userHome);
}

/** Through the hooks, so that something is injected. */
async function latestConversation(box: Sandbox): Promise<void> {
  const claude = agent(box, "claude");
  Object.assign(claude.env, PATIENT);
  await claude.start();
  await claude.prompt("Outgoing webhooks are all retried at once after an outage. Spread them out.");
  claude.now().edit(`${box.cwd}/src/webhooks/retry.ts`).command("pnpm test webhooks", "18 passed");
  await claude.stop(
    "Each wait now has jitter of half to one and a half times, and the cap is 12 hours.\n\n" +
      "Next steps:\n- Show the next attempt on the deliveries page\n- Update the webhook guide",
  );
  await claude.end();
}
