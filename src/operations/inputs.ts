import { z } from "zod";
import { Pace } from "../base/pace.ts";
import { count } from "../base/text.ts";
import { endOf, parseTime } from "../base/time.ts";
import { hiddenChunks } from "../knowledge/code/visibility.ts";
import { hiddenSharedNotes } from "../knowledge/shared/visibility.ts";
import { waitForJobs } from "../models/embed/queue.ts";
import type { Entry } from "../store/entries/entry.ts";
import { KINDS, NOTE_KINDS } from "../store/entries/entry.ts";
import type { Filter, Selection } from "../store/entries/filter.ts";
import { normaliseTag } from "../store/entries/intake.ts";
import { GROUPS, type Scope, shelvesIn } from "../store/indexes/shelves.ts";
import { GLOBAL } from "../store/projects/projects.ts";
import type { Context } from "./operation.ts";

// Inputs that several operations share, and what they mean.

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

export const ID = z.string().describe("An entry's id, or the start of it.");
export const REVISION = z
  .int()
  .min(1)
  .optional()
  .describe("The revision that you read, as `get` shows it. What was changed since is then never overwritten.");
export const WAIT = flag("Return only once no job is pending, embedding included.");
export const WAIT_FOR_NOTE = flag("Return only once the note can be found by meaning.");

export const CONTENT_INPUT = {
  kind: z
    .enum([...NOTE_KINDS, "diary"])
    .optional()
    .describe("What sort of entry it is. The default is note."),
  tags: z.array(z.string()).optional().meta({ flag: "tag", description: "A tag. Repeat the flag for more." }),
  topic: z.string().optional().describe("The one subject that it is filed under."),
  importance: z.int().min(1).max(5).optional().describe("From 1 to 5. The default is 3."),
};

export const FILES = z
  .array(z.string())
  .optional()
  .meta({ flag: "file", description: "A file that it is about: any change to it makes the note stale. Repeatable." });

export const FILTER_INPUT = {
  in: z.array(z.enum(GROUPS)).optional().describe("Only this group. Repeat the flag for more."),
  kind: z.array(z.enum(KINDS)).optional().describe("Only this kind. Repeat the flag for more."),
  tags: z
    .array(z.string())
    .optional()
    .meta({ flag: "tag", description: "Only with this tag. Repeat to require more." }),
  topic: z.string().optional().describe("Only with this topic."),
  author: z.string().optional().describe("Only by this author."),
  session: z.string().optional().describe("Only from this conversation."),
  since: z.string().optional().describe("Only created since this local date or time, or within an age such as 7d."),
  until: z.string().optional().describe("Only created up to this local date or time."),
  pinned: flag("Only pinned entries."),
  global: flag("Only global entries."),
  all_projects: flag("Every project, not just this one."),
  archived: flag("Also archived and superseded entries."),
};

export type FilterInput = z.output<z.ZodObject<typeof FILTER_INPUT>>;

export function scopeOf(input: FilterInput, { workspace }: Context): Scope {
  const scope = { groups: input.in?.length ? input.in : undefined, retired: input.archived };
  if (input.all_projects && !input.global) return scope;
  const project = input.global ? undefined : workspace.project();
  return { ...scope, projects: project ? [GLOBAL, project.seq] : [GLOBAL] };
}

export function filterOf({ kind, tags, topic, author, session, pinned, since, until }: FilterInput): Filter {
  return {
    kinds: kind,
    tags: tags?.map(normaliseTag),
    topic: topic || undefined,
    author: author || undefined,
    session: session || undefined,
    pinned,
    since: since ? parseTime(since) : undefined,
    until: until ? endOf(until) : undefined,
  };
}

/** The caller's filter, extended to exclude code and shared notes that belong to other worktrees. */
export function filterHere(input: FilterInput, { store, workspace }: Context, { groups }: Scope): Filter {
  const checkout = workspace.checkout();
  const chunks = checkout && (groups ?? GROUPS).includes("code") ? hiddenChunks(store, checkout.root) : [];
  const notes = hiddenSharedNotes({ store, project: workspace.project(), checkout });
  return { ...filterOf(input), except: [...chunks, ...notes] };
}

export function selectionOf(input: FilterInput, context: Context, scope: Scope = scopeOf(input, context)): Selection {
  return { shelves: shelvesIn(context.store, scope).map(({ seq }) => seq), filter: filterHere(input, context, scope) };
}

/** With `entry`, only the job that embeds that one. */
export function finishJobs({ store, settings, progress }: Context, entry?: Entry["id"]): Promise<void> {
  const pace = new Pace(String);
  let most = 0;
  const show = (left: number): void => {
    most = Math.max(most, left);
    progress(`${count(left, "job")} left${pace.after(most - left, left)}`);
  };
  return waitForJobs(store, settings, show, entry);
}
