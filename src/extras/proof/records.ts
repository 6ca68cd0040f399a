import { UserError } from "../../base/errors.ts";
import { randomId, shortId } from "../../base/ids.ts";
import { clip } from "../../base/text.ts";
import { writeAnchor } from "../../knowledge/claims/anchors.ts";
import { PROOF_KEY_PREFIX } from "../../knowledge/claims/commands/proof-notes.ts";
import { dropUnusedTreeStates, keepTreeState, type TreeState } from "../../knowledge/claims/commands/tree-state.ts";
import type { Store } from "../../store/db/store.ts";
import { admit } from "../../store/entries/intake.ts";
import { saveNote } from "../../store/entries/save.ts";
import { outcomeOf, type ProofResult, SECTIONS, tallyOf } from "./result.ts";

const KEPT_RUNS = 20;
const NAMED_CHECKS = 8;

export interface ProofRun extends ProofResult {
  id: string;
  /** The id of the note that sums up the contract's last run. */
  note: string;
  ran_at: number;
  tree_state: string;
}

/** Stores a run and writes its summary to the contract's note, so that search and the hooks find it. */
export function saveProof(store: Store, project: number, result: ProofResult, state: TreeState): string {
  const { branch, commit, contract } = result;
  const key = PROOF_KEY_PREFIX + (contract ?? "").slice(-200);
  const { fields } = admit({ text: summaryOf(result), key, tags: ["proof"], author: "proof" });
  const id = randomId();
  const ran_at = Date.now();
  store.write(() => {
    const { entry } = saveNote(store, { ...fields, project, branch, git_commit: commit });
    // The note gets no claims, since the paths in its text are the app's URLs and not files.
    writeAnchor(store, entry, { branch, commit, anchored_at: ran_at, claims: [] });
    const row = [id, entry.seq, entry.hash, ran_at, keepTreeState(store, state), JSON.stringify(result)];
    store.run("INSERT INTO proof_runs VALUES (?, ?, ?, ?, ?, ?)", ...row);
    store.run(
      `DELETE FROM proof_runs WHERE id IN (
         SELECT id FROM proof_runs WHERE entry = ? ORDER BY ran_at DESC LIMIT -1 OFFSET ${KEPT_RUNS})`,
      entry.seq,
    );
    dropUnusedTreeStates(store);
  });
  return id;
}

/** A project's runs whose id starts with `prefix`, newest first. A forgotten note's runs are left out. */
export function proofRuns(store: Store, project: number | undefined, limit: number, prefix = ""): ProofRun[] {
  const sql = `SELECT proof_runs.id, entries.id AS note, ran_at, tree_state, result
               FROM proof_runs CROSS JOIN entries ON seq = entry
               WHERE project = ? AND state = 'active' AND instr(proof_runs.id, ?) = 1 ORDER BY ran_at DESC LIMIT ?`;
  return store
    .all<Omit<ProofRun, keyof ProofResult> & { result: string }>(sql, project ?? null, prefix.toLowerCase(), limit)
    .map(({ result, ...row }) => ({ ...row, ...JSON.parse(result) }));
}

/** The run whose id starts with `id`, or the latest run if no id is given. */
export function requireProofRun(store: Store, project: number | undefined, id = ""): ProofRun {
  const [run, other] = proofRuns(store, project, 2, id);
  if (run && !(id && other)) return run;
  if (!id) throw new UserError("This project has no proof yet. Start the app, then run `moorline proof URL`.");
  const cause = run ? "Several runs have ids that start so" : "No run of this project has that id";
  throw new UserError(`${cause}. \`moorline proof list\` shows them.`);
}

/** The text of a run's note. It has only the checks' names, so that the app's responses stay out of agents' prompts. */
function summaryOf({ url, contract, commit, checks }: ProofResult): string {
  const open = checks.filter(({ outcome }) => outcome !== "passed");
  const lines = open
    .slice(0, NAMED_CHECKS)
    .map(({ section, name, outcome }) => `- ${SECTIONS[section]}, ${outcome}: ${clip(name, 100)}`);
  const subject = `App proof of ${url}${contract ? ` by ${contract}` : ""}${commit ? ` at ${shortId(commit)}` : ""}`;
  return [
    `${subject}: ${outcomeOf(checks)} (${tallyOf(checks)}).`,
    ...lines,
    "`moorline proof show` has the details.",
  ].join("\n");
}
