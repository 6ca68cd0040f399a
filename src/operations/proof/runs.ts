import { existsSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import { loopbackOrigin } from "../../extras/proof/app.ts";
import { DEFAULT_CONTRACT, defaultContract, readContract } from "../../extras/proof/contract.ts";
import { prove } from "../../extras/proof/prove.ts";
import { type ProofRun, proofRuns, requireProofRun, saveProof } from "../../extras/proof/records.ts";
import { htmlReport } from "../../extras/proof/report.ts";
import { outcomeOf } from "../../extras/proof/result.ts";
import { globOf, REPORT_START, readTreeState, withNewFiles } from "../../knowledge/claims/commands/tree-state.ts";
import { judgeProofRun } from "../../knowledge/claims/commands/verdicts.ts";
import { realPathOf, WorkingTree } from "../../knowledge/claims/tree.ts";
import { verdictOnError } from "../../knowledge/claims/verdict.ts";
import { readHead } from "../../store/projects/checkout.ts";
import { headOf } from "../../transfer/exchange/reading/files.ts";
import { ensureCommandSite } from "../claims/approve.ts";
import { factsOf, type ProofView } from "../claims/proof-view.ts";
import type { Context } from "../operation.ts";
import { checkContext } from "../view.ts";

// The implementation of the operations in proof.ts, which loads it on first use.

/** Runs a proof, stores it and returns the run's id. */
export async function runProof(url: string, chosen: string | undefined, context: Context): Promise<string> {
  const origin = loopbackOrigin(url);
  const site = ensureCommandSite(context);
  const { checkout, project } = site;
  const usual = join(checkout.root, DEFAULT_CONTRACT);
  const path = chosen ? realPathOf(resolve(context.cwd, chosen)) : existsSync(usual) ? usual : undefined;
  const contract = path ? readContract(path) : defaultContract();
  const name = path ? relative(checkout.root, path) : null;

  context.progress("Reading the working tree");
  const covers = contract.covers.length > 0 && name ? [...contract.covers, name] : [];
  const head = readHead(checkout);
  const before = await readTreeState(checkout, covers);
  const began = performance.now();
  const files = Object.keys(before.files);
  for (const pattern of contract.covers) {
    const glob = globOf(pattern);
    if (files.some((file) => glob.match(file))) continue;
    throw new UserError(
      `${quoted(pattern)} under \`covers\` in ${name} matches no file, so an edit could go unnoticed. Correct or remove it.`,
    );
  }
  const checks = await prove(origin, contract, site, context);
  const seconds = Math.round((performance.now() - began) / 100) / 10;
  const result = { url: origin.origin, contract: name, ...head, seconds, checks };
  return saveProof(context.store, project.seq, result, await withNewFiles(before, checkout));
}

export function listRuns(limit: number, context: Context): Promise<ProofView[]> {
  const view = viewer(context);
  return Promise.all(proofRuns(context.store, context.workspace.project()?.seq, limit).map(view));
}

export function showRun(id: string | undefined, context: Context): Promise<ProofView> {
  return viewer(context)(requireProofRun(context.store, context.workspace.project()?.seq, id));
}

export function reportOf(view: ProofView): string {
  return htmlReport(view.outcome, factsOf(view), view.checks);
}

/** Validates the report's path. Call it before the run, so that a bad path does not waste a long run. */
export function reportPath(given: string, { cwd }: Context): string {
  const path = resolve(cwd, given);
  if (!existsSync(dirname(path)) || existsSync(`${path}/`)) {
    throw new UserError(`${path} cannot be written. Name a file in a folder that exists.`);
  }
  const head = headOf(path);
  if (!head || head.startsWith(REPORT_START)) return path;
  throw new UserError(`${path} is not an earlier report, and is left as it is. Name a new file.`);
}

export function saveReport(view: ProofView, path: string): ProofView {
  writeFileSync(path, reportOf(view));
  return { ...view, report: path };
}

function viewer(context: Context): (run: ProofRun) => Promise<ProofView> {
  const checking = checkContext(context);
  const tree = checking.checkout && new WorkingTree(checking.checkout);
  return async ({ tree_state, ran_at, ...run }) => {
    const verdict = await (tree && judgeProofRun(tree_state, tree, checking).catch(verdictOnError));
    const { status = "unchecked", reason = "the project's files are not here" } = verdict ?? {};
    return { ...run, outcome: outcomeOf(run.checks), status, reason, ran_at: isoTime(ran_at) };
  };
}
