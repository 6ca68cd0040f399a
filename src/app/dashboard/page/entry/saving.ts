import { shortId } from "../../../../base/ids.ts";
import { perform, toast } from "../core/act.ts";
import { call, type InputOf } from "../core/api.ts";
import { hrefOf, oneOf, route } from "../core/route.ts";
import { type Draft, draft, type Fields, isDirty } from "./draft.ts";
import { NOTE_LABELS } from "./labels.ts";

// Saving and discarding a draft. If a save throws, the editor stays open.

const SAVED = { created: "Saved", duplicate: "Already stored as", revised: "Already stored, so the tags went to" };

/** Only what was changed in the editor is sent, and the server merges that with any change made after `revision`. */
export async function saveRevision({ first, fields, project }: Draft, id: string, revision: number): Promise<void> {
  const changed = Object.entries(fields).filter(([field, value]) => value !== first[field as keyof Fields]);
  const input = { id, revision, project, ...contentOf(Object.fromEntries(changed), first) };
  await perform("revise", input, ({ merged, path }) => ({
    message: `Revised ${shortId(id)}${path ? ` in \`${path}\`` : ""}${merged ? ", keeping the change that was made meanwhile" : ""}.`,
  }));
  draft.value = undefined;
}

export async function saveAsNew({ fix, first, fields, project }: Draft): Promise<void> {
  const input = { ...contentOf(fields, first), text: fields.text, global: fields.reach !== "", gate: false, project };
  const saved = await perform("remember", { ...input, source: fix?.source }, ({ id, outcome }) => ({
    message: `${SAVED[outcome]} ${shortId(id)}.`,
  }));
  for (const old of fix?.failures ?? []) await call("supersede", { old, new: saved.id, project });
  draft.value = undefined;
  if (route.value.panel === "memory") location.assign(hrefOf("memory", { id: saved.id, project }));
}

export function discard(): void {
  const discarded = draft.value;
  draft.value = undefined;
  if (!discarded || !isDirty(discarded)) return;
  const undo = async (): Promise<void> => {
    draft.value = discarded;
    toast.value = undefined;
  };
  toast.value = { message: "The draft is discarded.", undo };
}

function contentOf({ text, kind, tags, importance }: Partial<Fields>, first: Fields): Omit<InputOf<"revise">, "id"> {
  // Tags are shown with a `#`, so people type one. A tag that is already stored with one keeps it.
  const plain = (tag: string): string => (first.tags.split(", ").includes(tag) ? tag : tag.replace(/^#+/, ""));
  return {
    text,
    kind: oneOf(NOTE_LABELS, kind),
    tags: tags?.split(",").flatMap((tag) => plain(tag.trim()) || []),
    importance: importance ? Number(importance) : undefined,
  };
}
