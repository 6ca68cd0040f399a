// Usage: bun scripts/bench/ablation.ts [--model NAME] [--only STAGE,...] [SET...]
//
// Scores the model-labelled project notes and each SET with one ranking stage left out at a time. The searches run in
// this process against the executable's worker, since there are tens of thousands.
import { parseArgs } from "node:util";
import { loadSettings } from "../../src/base/settings.ts";
import type { ModelCalls } from "../../src/models/embed/worker-calls.ts";
import { search } from "../../src/search/rank/search.ts";
import { STAGE_NAMES } from "../../src/search/rank/stage-names.ts";
import { openStore } from "../../src/store/db/store.ts";
import { runningWorkerClient } from "../../src/store/ipc/client.ts";
import { requireProject } from "../../src/store/projects/projects.ts";
import { loadProjectNotes } from "../../tests/support/project-notes.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { importLinesOf, readEvalSets } from "./eval-sets.ts";
import { judgeNotes, judgeSet, type Searcher } from "./relevance.ts";
import { show } from "./report.ts";
import { benchHome, fill } from "./stores.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string" }, only: { type: "string" } },
});

async function ablate(box: Sandbox, name: string, judge: (searcher: Searcher) => Promise<object>): Promise<void> {
  const defaults = loadSettings(box.env);
  const leftOut = (values.only?.split(",") ?? STAGE_NAMES).filter(Boolean);
  const variants = new Map([
    ["default", "none"],
    ["no stage", STAGE_NAMES.join(",")],
    ...leftOut.map((stage) => [`without ${stage}`, stage] as const),
  ]);
  using store = openStore(box.home, "read");
  for (const [variant, stages] of variants) {
    const settings = { ...defaults, ranking_off: stages };
    const scores = await judge(async (project, query, limit) => {
      const scope = { projects: [requireProject(store, project).seq] };
      const found = await search(store, settings, {
        query,
        scope,
        limit,
        worker: runningWorkerClient<ModelCalls>(box.home, 60_000),
      });
      if (found.keywordsOnly) throw new Error(found.keywordsOnly);
      return found.hits.map(({ entry }) => entry.source ?? "");
    });
    show(`${name}, ${variant}`, scores);
  }
}

{
  await using box = await benchHome({}, values.model);
  const projects = await loadProjectNotes(box);
  await ablate(box, "notes", (searcher) => judgeNotes(projects, searcher));
}
for await (const set of readEvalSets(positionals)) {
  await using box = await benchHome({}, values.model);
  await fill(box, importLinesOf(set));
  await box.json(["search", "start the worker"]);
  await ablate(box, set.name, (searcher) => judgeSet(set, searcher));
}
