import { approvalLine } from "../../base/command-text.ts";
import { UserError } from "../../base/errors.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { CommandSite } from "../../knowledge/claims/commands/approvals.ts";
import { type Runner, runIfApproved } from "../../knowledge/claims/commands/shell.ts";
import { checkApi } from "./api.ts";
import { App, socketOf } from "./app.ts";
import { runFlows } from "./browser/flows.ts";
import type { Contract } from "./contract.ts";
import { crawl } from "./crawl.ts";
import { runLoad } from "./load.ts";
import { type Check, checkFrom } from "./result.ts";

const MOST = { details: 20, chars: 400 };
/** Masking a shorter value would garble the evidence. */
const SHORTEST_SECRET = 4;

export interface Prover extends Runner {
  progress(message: string): void;
}

/** Proofs cannot overlap: Bun has one browser for a process, with the proxy rules of the run that started it. */
let isRunning = false;

/** Runs all that the contract declares. The load run goes last, as it may leave the app slow. */
export async function prove(origin: URL, contract: Contract, site: CommandSite, prover: Prover): Promise<Check[]> {
  if (isRunning) throw new UserError("A proof is running already. Wait for it to end.");
  isRunning = true;
  try {
    const { settings, progress } = prover;
    const app = new App(origin, contract);
    await requireListener(origin);
    const checks = [
      ...(contract.crawl ? await crawl(app, contract.crawl, progress) : []),
      ...(await checkApi(app, contract.api, progress)),
      ...(contract.browser.length > 0 ? await runFlows(app, contract.browser, settings.proof_browser, progress) : []),
      ...(contract.test ? [await runTests(contract.test.command, site, prover)] : []),
    ];
    if (contract.load) {
      progress("Running the load");
      checks.push(await runLoad(app, contract.load));
    }
    return checks.map((check) => cleaned(check, contract.secrets));
  } finally {
    isRunning = false;
  }
}

/** Throws if the app is not running. That is the user's mistake, and must not be recorded as a failed proof. */
async function requireListener(url: URL): Promise<void> {
  const socket = await Bun.connect({ ...socketOf(url), socket: { data() {} } }).catch((cause: unknown) => {
    throw new UserError(`Nothing listens at ${url.origin}. Start the app first.`, { cause });
  });
  socket.end();
}

async function runTests(command: string, site: CommandSite, prover: Prover): Promise<Check> {
  prover.progress(`Running ${clip(command, 60)}`);
  const ran = await runIfApproved(command, site, prover);
  if (ran)
    return {
      ...checkFrom("test", command, ran.failure ? [`it ${ran.failure}`] : [], "it exited with 0"),
      output: ran.output,
    };
  const details = ["not run, for want of the user's approval", approvalLine(command)];
  return { section: "test", name: command, outcome: "untested", details };
}

/** Masks secrets in a check and shortens it. The app's responses are untrusted, and may echo a credential. */
function cleaned({ name, details, output, ...check }: Check, secrets: Contract["secrets"]): Check {
  const masked = (given: string): string => {
    let text = given;
    for (const [variable, value] of secrets) {
      if (value.length < SHORTEST_SECRET) continue;
      const spellings = [value, encodeURIComponent(value), encodeURI(value), JSON.stringify(value).slice(1, -1)];
      spellings.push(String(new URLSearchParams({ "": value })).slice(1));
      for (const spelling of spellings) text = text.replaceAll(spelling, `[${variable}]`);
    }
    return redactSecrets(text).text;
  };
  // A command is shown whole, since it may be approved from here.
  const line = (text: string): string =>
    check.section === "test" ? masked(text) : clip(oneLine(masked(text)), MOST.chars);
  const more = details.length > MOST.details ? [`and ${details.length - MOST.details} more`] : [];
  const lines = [...details.slice(0, MOST.details).map(line), ...more];
  return { ...check, name: line(name), details: lines, output: output ? masked(output) : undefined };
}
