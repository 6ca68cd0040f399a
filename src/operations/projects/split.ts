import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine, quoted } from "../../base/text.ts";
import { type Fact, sentenceOf } from "../../knowledge/graph/fact.ts";
import { factById } from "../../knowledge/graph/facts.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import { groupOf } from "../../store/entries/entry.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { folderOfPlace, locateCheckout, placePathOf } from "../../store/projects/checkout.ts";
import { findProject } from "../../store/projects/identify.ts";
import { lookAtPlaces, type Place, placeRowAt } from "../../store/projects/places.ts";
import { GLOBAL, projectBySeq, splitTimeOf } from "../../store/projects/projects.ts";
import { groupAround } from "../../store/projects/split-groups.ts";
import { splitOff, takeOver } from "../../transfer/projects/split.ts";
import { defineOperation } from "../operation.ts";

const SHOWN_CHARS = 100;

export const projectSplit = defineOperation({
  name: "project split",
  description: "Give a folder a project of its own, with what was written in it.",
  examples: ["project split ../other-app", "project split ../other-app --take 3fa9c2"],
  access: "write",
  positionals: ["folder"],
  input: z.object({
    folder: z.string().optional().describe("The folder that leaves, even if it was deleted. The default is this one."),
    take: z.array(z.string()).optional().describe("Also move this note or fact to the folder's project. Repeatable."),
  }),
  run({ folder = ".", take = [] }, { store, cwd }) {
    const path = placePathAt(store, resolve(cwd, folder));
    return store.write(() => {
      const named = take.map((id) => takeable(store, id));
      const { place, places } = requirePlace(store, path);
      const from = place.row.project;
      const clones = groupAround(place, places);
      // Clones of the same origin leave with the folder, unless that would leave the project with no folder.
      const leaving = (clones.length < places.length ? clones : [place]).map(({ row }) => row.seq);
      const wasParted = clones.length === places.length && splitTimeOf(store, from) > 0;
      const wasSplit = wasParted || places.some(({ row }) => row.is_split) || places.length === 1;
      const isOnlyTaking = wasSplit && named.length > 0;
      if (!isOnlyTaking && places.length === 1) {
        throw new UserError(
          `${oneLine(folderOfPlace(path))} is its project's only folder, so there is nothing to split.`,
        );
      }
      const split = isOnlyTaking ? undefined : splitOff(store, from, leaving);
      if (split) store.run("UPDATE places SET is_split = 1 WHERE project = ?", split.project.seq);
      const settled = requirePlace(store, path).place;
      const taken = named.map(({ id }) => takeable(store, id)).filter(({ project }) => project !== settled.row.project);
      takeOver(store, settled, taken);
      const undecided = (split?.undecided ?? []).filter((id) => !taken.some((each) => each.id === id));
      return {
        folder: folderOfPlace(path),
        from: split ? (projectBySeq(store, from)?.name ?? null) : null,
        project: projectBySeq(store, settled.row.project)?.name ?? "",
        moved: (split?.moved ?? 0) + taken.length,
        undecided: undecided.map((id) => ({ id, text: textOf(store, id) })),
      };
    });
  },
  render({ folder, from, project, moved, undecided }, { paint }) {
    const entries = count(moved, "entry", "entries");
    if (from === null) return `Moved ${entries} to ${project}.`;
    const done = `${oneLine(folder)} is now the project ${project}, with ${entries} from ${from}.`;
    if (undecided.length === 0) return done;
    return [
      done,
      `Nothing tells where these were written, so they stay in ${from}:`,
      ...undecided.map(({ id, text }) => `  ${paint("id", shortId(id))} ${clip(oneLine(text), SHOWN_CHARS)}`),
      "To move one, run this command again with --take ID.",
    ].join("\n");
  },
});

function placePathAt(store: Store, folder: string): string {
  const deleted = placeRowAt(store, `${folder}/.git`) ?? placeRowAt(store, folder);
  if (deleted && !existsSync(folder)) return deleted.path;
  const checkout = locateCheckout(folder);
  findProject(store, checkout);
  return placePathOf(checkout);
}

function requirePlace(store: Store, path: string): { place: Place; places: Place[] } {
  const row = placeRowAt(store, path);
  const places = row ? lookAtPlaces(store, row.project) : [];
  const place = places.find((each) => each.path === path);
  if (place) return { place, places };
  throw new UserError(
    `${oneLine(folderOfPlace(path))} is in no project. See the folders with \`moorline project list\`.`,
  );
}

function takeable(store: Store, given: string): { id: string; project: number } {
  const fact = rowByPrefix<Fact>(store, "SELECT * FROM facts", given);
  const entry = fact ? undefined : requireEntry(store, given);
  const { id, project } = fact ?? entry ?? { id: "", project: GLOBAL };
  const isPartOfMore = entry && (entry.shared || groupOf(entry.kind) === "code" || entry.session);
  if (project !== GLOBAL && !isPartOfMore) return { id, project };
  throw new UserError(
    `${quoted(given)} is global, shared, code or part of a conversation. --take moves a project's own notes and facts.`,
  );
}

function textOf(store: Store, id: string): string {
  const fact = factById(store, id);
  return fact ? sentenceOf(fact) : requireEntry(store, id).text;
}
