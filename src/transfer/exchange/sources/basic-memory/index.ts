import { basename, dirname, join } from "node:path";
import { MAX_LABEL_CHARS } from "../../../../base/limits.ts";
import { clip } from "../../../../base/text.ts";
import type { LinkRecord, Owner, Unit } from "../../import-record.ts";
import type { Source } from "../../import-source.ts";
import { MARKDOWN } from "../../notes/describe.ts";
import { NoteFolder } from "../../notes/note-folder.ts";
import { filesUnder, headOf, isFolder, modifiedAt } from "../../reading/files.ts";
import { linkOf } from "../../reading/mirror.ts";
import { finishedText, noteUnits } from "../markdown.ts";
import { CONFIG, creationTimes, dataFolder, noteFiles, ownerOf, projectsIn } from "./projects.ts";
import { observationTags, relationsIn } from "./syntax.ts";

/** A site generator's permalink starts with a slash. */
const OWN_FRONT_MATTER = /^---\r?\ntitle: .*\r?\n(?: .*\r?\n)*type: .*\r?\npermalink: [^/]/;
const SAMPLED_NOTES = 20;

/** The files are the truth. A note has the id that the Markdown importer gives it, so either may follow the other. */
export const basicMemory: Source = {
  name: "basic-memory",
  title: "basic-memory",
  usualPlaces: (folders) => [dataFolder(folders)],
  recognises: (path) => dataAt(path) !== undefined || holdsNotes(path),
  *read(path, options) {
    const given = dataAt(path);
    const data = given ?? dataFolder(options);
    const all = projectsIn(data, options);
    const chosen = given ? all : all.filter(({ folder }) => folder === path);
    if (!given && chosen.length === 0) yield* unitsOf(path, data, {});
    for (const project of chosen) {
      const { name, folder } = project;
      if (folder && isFolder(folder)) yield* unitsOf(folder, data, ownerOf(project, all, options), name);
      else yield missing(name);
    }
  },
};

function dataAt(path: string): string | undefined {
  const config = isFolder(path) ? join(path, CONFIG) : path;
  const head = basename(config) === CONFIG ? headOf(config) : "";
  return /"projects"\s*:\s*\{/.test(head) && head.includes('"default_project"') ? dirname(config) : undefined;
}

/** True if basic-memory wrote most of the first few notes. */
function holdsNotes(path: string): boolean {
  const sample = [...filesUnder(path, MARKDOWN).take(SAMPLED_NOTES)];
  return sample.filter((file) => OWN_FRONT_MATTER.test(headOf(join(path, file)))).length > sample.length / 2;
}

function missing(project: string): Unit {
  return {
    place: { record: project },
    read(warn) {
      warn("This project has no folder on this machine. If it is in the cloud, sync it with basic-memory first.");
      return [];
    },
  };
}

function* unitsOf(path: string, data: string, owner: Owner, project = ""): Generator<Unit> {
  const folder = new NoteFolder(path, noteFiles(path, data), relationsIn);
  const created = creationTimes(data, project);
  const units = noteUnits(folder, (note) => {
    const { file, fields, body, entry } = note;
    const type = fields.text("type");
    const modified = modifiedAt(join(path, file));
    fields.passOver("permalink");
    return {
      ...owner,
      text: finishedText(note),
      topic: fields.text("topic", "title") ?? entry.topic,
      tags: [
        ...new Set([
          ...(entry.tags ?? []),
          ...(type && type.toLowerCase() !== entry.kind ? [type] : []),
          ...observationTags(body),
        ]),
      ],
      created_at:
        entry.created_at === modified ? Math.min(created.get(file)?.() ?? modified, modified) : entry.created_at,
      updated_at: entry.updated_at ?? modified,
      links: linksOf(folder, file, body),
    };
  });
  for (const { place, read } of units) yield { place: { file: join(path, place.file ?? "") }, read };
}

/** A relation to a note that is not written yet stays in the text alone. */
function linksOf(folder: NoteFolder, file: string, body: string): LinkRecord[] {
  return relationsIn(body).flatMap(({ type, target, context }) => {
    const other = folder.find(file, target);
    if (!other) return [];
    const [own, theirs] = [folder.idOf(file), folder.idOf(other)];
    const name = type === "relates_to" ? "related" : type.replace(/^requires$/, "depends_on");
    const link = type === "superseded_by" ? linkOf(theirs, own, "supersedes") : linkOf(own, theirs, name);
    const reason = [link.reason?.replaceAll("_", " "), context].filter(Boolean).join(": ");
    return { ...link, reason: reason ? clip(reason, MAX_LABEL_CHARS) : undefined };
  });
}
