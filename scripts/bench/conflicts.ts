// Precision and recall of suspected conflicts on model-labelled notes, through the executable.
// Usage: bun scripts/bench/conflicts.ts [--errors]
import pairs from "../../tests/fixtures/note-pairs.json";
import { loadProjectNotes } from "../../tests/support/project-notes.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { benchHome } from "./stores.ts";

interface Case {
  label: string;
  older: string;
  newer: string;
  project: string;
}

interface Note {
  text: string;
  project: string;
  source: string;
}

const rows: object[] = [];

function score(set: string, when: string, wanted: string[], found: string[]): void {
  const right = found.filter((pair) => wanted.includes(pair));
  const [precision, recall] = [found, wanted].map(
    ({ length }) => `${right.length}/${length} = ${(right.length / length).toFixed(2)}`,
  );
  rows.push({ set, when, precision, recall });
  if (!Bun.argv.includes("--errors")) return;
  for (const pair of new Set(wanted).symmetricDifference(new Set(found))) {
    console.log(`${set}, ${when}: ${found.includes(pair) ? "FALSE" : "missed"} ${pair}`);
  }
}

async function reported(box: Sandbox, nameOf: (note: Note) => string): Promise<string[]> {
  const { conflicts } = await box.json(["conflicts", "--all-projects"]);
  return conflicts.map(({ older, newer }: Record<"older" | "newer", Note>) => `${nameOf(older)} | ${nameOf(newer)}`);
}

const { about: _, ...sets } = pairs;
for (const [set, labelled] of Object.entries(sets)) {
  const cases = Object.entries(labelled).flatMap(([label, list]) =>
    list.map(([older = "", newer = ""], index): Case => ({ label, older, newer, project: `${label}-${index}` })),
  );
  const wanted = cases.filter(({ label }) => label !== "distinct").map(({ older, newer }) => `${older} | ${newer}`);
  await using box = await benchHome();
  const { call } = await box.mcp([], { env: { MOORLINE_MODELS: box.root } });
  for (const { older, newer, project } of cases) {
    for (const text of [older, newer]) await call("remember", { text, project });
  }
  score(set, "on save", wanted, await reported(box, ({ text }) => text));
  await box.json(["status", "--wait"]);
  score(set, "after embedding", wanted, await reported(box, ({ text }) => text));
}

await using box = await benchHome();
const notes = (await loadProjectNotes(box)).flatMap((project) => project.notes);
const replaced = notes.flatMap(({ key, replaces }) => (replaces ? [`${replaces} | ${key}`] : []));
score("project notes", "after embedding", replaced, await reported(box, ({ source }) => source));
console.table(rows);
