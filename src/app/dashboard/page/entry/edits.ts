import { shortId } from "../../../../base/ids.ts";
import { count } from "../../../../base/text.ts";
import type { EditableView } from "../../../../operations/view.ts";
import { act, actOnEach } from "../core/act.ts";
import { call } from "../core/api.ts";

// The edits that more than one panel offers, each with its undo where it has one.

const named = (ids: string[]): string =>
  ids.length === 1 ? shortId(ids[0] ?? "") : count(ids.length, "entry", "entries");

export function forget(ids: string[]): Promise<void> {
  // A shared note loses its file, which only the server's undo puts back.
  const shared = new Map<string, { path: string; ticket: string }>();
  const archive = async (id: string): Promise<void> => {
    const { result, ticket } = await call("forget", { id });
    if (result.deleted && ticket) shared.set(id, { path: result.deleted, ticket });
  };
  const bringBack = (id: string): Promise<unknown> => {
    const ticket = shared.get(id)?.ticket;
    return ticket ? call("undo", { ticket }) : call("restore", { id });
  };
  return actOnEach(ids, archive, (done) => {
    const [first] = shared.values();
    const files = shared.size > 1 ? count(shared.size, "shared file") : `\`${first?.path}\``;
    return {
      message: `Archived ${named(done)}.${first ? ` Deleted ${files}; commit that.` : ""}`,
      undo: () => actOnEach(done, bringBack, (back) => ({ message: `Restored ${named(back)}.` })),
    };
  });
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
