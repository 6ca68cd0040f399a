import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { count, oneLine } from "../../base/text.ts";
import { entriesOn, shelvesIn } from "../../store/indexes/shelves.ts";
import { adviceOnProjects } from "../../store/projects/advice.ts";
import { allProjects, foldersOf, renameProject, requireProject } from "../../store/projects/projects.ts";
import { mergeProjects } from "../../transfer/projects/move.ts";
import { defineOperation } from "../operation.ts";

export const projectList = defineOperation({
  name: "project list",
  description: "List the projects, with their folders on this machine.",
  examples: ["project list"],
  access: "read",
  input: z.object({}),
  run(_input, { store, workspace }) {
    const current = workspace.project();
    return {
      projects: allProjects(store).map(({ seq, id, name }) => ({
        id,
        name,
        entries: entriesOn(shelvesIn(store, { projects: [seq], groups: ["notes", "sessions"] })),
        folders: foldersOf(store, seq),
        current: seq === current?.seq,
      })),
      advice: adviceOnProjects(store).map(({ detail, fix }) => `${detail}. ${fix}`),
    };
  },
  notices: ({ advice }) => advice,
  render({ projects }, { paint }) {
    const width = Math.max(...projects.map(({ name }) => name.length));
    const lines = projects.map(({ name, entries, folders, current }) => {
      const size = count(entries, "entry", "entries").padEnd(15);
      return `${current ? "*" : " "} ${paint("strong", name.padEnd(width))}  ${size} ${paint("quiet", oneLine(folders.join(", ")))}`;
    });
    return lines.join("\n") || "No project has any memory yet. Save a note with `moorline remember`.";
  },
});

export const projectRename = defineOperation({
  name: "project rename",
  description: "Give a project another name.",
  examples: ["project rename api-2 billing-api"],
  access: "write",
  positionals: ["old", "new"],
  input: z.object({ old: z.string().describe("Its name now."), new: z.string().describe("Its new name.") }),
  run(input, { store }) {
    const wanted = redactSecrets(input.new).text;
    const { id, name } = store.write(() => renameProject(store, requireProject(store, input.old), wanted));
    return { id, name };
  },
  render: ({ name }) => `The project is now called ${name}.`,
});

export const projectMerge = defineOperation({
  name: "project merge",
  description: "Move one project's memory and folders into another.",
  examples: ["project merge api-2 api"],
  access: "write",
  positionals: ["from", "into"],
  input: z.object({
    from: z.string().describe("The project that goes."),
    into: z.string().describe("The project that stays."),
  }),
  run(input, { store }) {
    const from = requireProject(store, input.from);
    const into = requireProject(store, input.into);
    if (from.seq === into.seq) throw new UserError("Those are the same project. Name two different ones.");
    return { from: from.name, into: into.name, moved: mergeProjects(store, from, into) };
  },
  render: ({ from, into, moved }) => `Merged ${from} into ${into}, with ${count(moved, "entry", "entries")}.`,
});
