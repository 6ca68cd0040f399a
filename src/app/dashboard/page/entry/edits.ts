import { shortId } from "../../../../base/ids.ts";
import { count } from "../../../../base/text.ts";
import type { EditableView } from "../../../../operations/view.ts";
import { act, actOnEach } from "../core/act.ts";
import { call } from "../core/api.ts";

// The edits that more than one panel offers, each with its undo where it has one.

const named = (ids: string[]): string =>
  ids.length === 1 ? shortId(ids[0] ?? "") : count(ids.length, "entry", "entries");

export function forget(ids: string[]): Promise<void> {
  return actOnEach(
    ids,
    (id) => call("forget", { id }),
    (done) => ({ message: `Archived ${named(done)}.`, undo: () => restore(done) }),
  );
}

export function restore(ids: string[]): Promise<void> {
  return actOnEach(
    ids,
    (id) => call("restore", { id }),
    (done) => ({ message: `Restored ${named(done)}.` }),
  );
}

export function setPinned(ids: string[], pin: boolean): Promise<void> {
  return actOnEach(
    ids,
    (id) => call("revise", { id, pin }),
    (done) => ({ message: `${pin ? "Pinned" : "Unpinned"} ${named(done)}.` }),
  );
}

export function supersede(old: string, replacement: string): Promise<unknown> {
  return act("supersede", { old, new: replacement }, () => ({
    message: `${shortId(old)} is superseded by ${shortId(replacement)}.`,
  }));
}

export function confirm({ id, revision }: EditableView, force: boolean): Promise<unknown> {
  return act("confirm", { id, revision, force }, () => ({ message: `Confirmed ${shortId(id)}.` }));
}
