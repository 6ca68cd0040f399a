import type { Settings } from "../../../base/settings.ts";
import { count } from "../../../base/text.ts";
import type { LineFinding } from "../../../knowledge/claims/instructions/finding.ts";
import { checkDocs } from "../../../operations/claims/check-docs.ts";
import { findingText } from "../../../operations/claims/docs-wording.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { FOR_PERSON, messages, showProgress } from "../terminal.ts";

const LIMIT_MS = 15_000;
const SHOWN = 5;

/** Shows what the code has outdated in the instruction files of the repository that `setup` runs in. */
export async function showOutdatedInstructions(settings: Settings): Promise<LineFinding[]> {
  const checkout = locateCheckout(process.cwd());
  if (!checkout.git || !Bun.which("git")) return [];
  const options = { deadline: performance.now() + LIMIT_MS, progress: showProgress };
  const { findings, files, unfinished } = await checkDocs(checkout, settings, options);
  if (files.length === 0) return [];
  const found = findings.length > 0 ? count(findings.length, "outdated statement") : "nothing outdated";
  const next = unfinished
    ? " so far. `moorline check --docs` checks the rest"
    : findings.length > SHOWN
      ? ". `moorline check --docs` lists all"
      : "";
  messages.info(`Instruction files: ${found}${next}.`);
  for (const finding of findings.slice(0, SHOWN)) messages.info(findingText(finding, FOR_PERSON));
  return findings;
}
