import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../base/ids.ts";
import type { EntryView } from "../../../operations/view.ts";
import { act } from "../core/act.ts";
import { oneOf } from "../core/route.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select } from "../ui/fields.tsx";
import { NOTE_LABELS } from "./vocabulary.ts";

const IMPORTANCES = { 1: "1, trivial", 2: "2, minor", 3: "3, ordinary", 4: "4, important", 5: "5, essential" };
const REACHES = { "": "This project", global: "Every project" };

interface Props {
  /** None makes a new note. */
  entry?: EntryView;
  onClose(savedId?: string): void;
}

export function Editor({ entry, onClose }: Props): VNode {
  const [first] = useState({
    ...{ text: entry?.text ?? "", kind: entry?.kind ?? "note", tags: entry?.tags.join(", ") ?? "" },
    ...{ importance: String(entry?.importance ?? 3), reach: "" },
  });
  const [draft, setDraft] = useState<Record<keyof typeof first, string>>(first);
  const set = (field: keyof typeof draft) => (value: string) => setDraft((now) => ({ ...now, [field]: value }));

  async function save(): Promise<void> {
    // Only what was changed here is sent, so that an agent's edit to another field meanwhile is kept.
    const changed = (field: keyof typeof draft): string | undefined =>
      draft[field] === first[field] ? undefined : draft[field];
    const fields = {
      kind: oneOf(NOTE_LABELS, changed("kind")),
      tags: changed("tags")
        ?.split(",")
        .flatMap((tag) => tag.trim() || []),
      importance: changed("importance") ? Number(draft.importance) : undefined,
    };
    const saved = entry
      ? await act("revise", { id: entry.id, text: changed("text"), ...fields }, ({ id }) => ({
          message: `Revised ${shortId(id)}.`,
        }))
      : await act(
          "remember",
          { text: draft.text, global: draft.reach !== "", gate: false, ...fields },
          ({ id, created }) => ({
            message: `${created ? "Saved" : "Already stored as"} ${shortId(id)}.`,
          }),
        );
    if (saved) onClose(saved.id);
  }

  const canSave = draft.text.trim() !== "" && JSON.stringify(draft) !== JSON.stringify(first);
  return (
    <Dialog title={entry ? `Edit ${shortId(entry.id)}` : "New note"} isDirty={canSave} onClose={() => onClose()}>
      <div class="editor">
        <textarea
          aria-label="Text"
          placeholder="One point, in words that will still make sense next year. Name the files and symbols it is about."
          value={draft.text}
          onInput={({ currentTarget }) => set("text")(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && canSave && save()}
        />
        <div class="cluster">
          {oneOf(NOTE_LABELS, draft.kind) && (
            <Select label="Kind" options={NOTE_LABELS} value={draft.kind} onChange={set("kind")} />
          )}
          <Select label="Importance" options={IMPORTANCES} value={draft.importance} onChange={set("importance")} />
          {!entry && <Select label="Applies to" options={REACHES} value={draft.reach} onChange={set("reach")} />}
          <input
            class="fill"
            aria-label="Tags"
            placeholder="Tags, with commas"
            value={draft.tags}
            onInput={({ currentTarget }) => set("tags")(currentTarget.value)}
          />
        </div>
        <div class="cluster">
          <span class="muted fill">{entry && "What it said before stays in its history. "}Ctrl+Enter saves.</span>
          <Button label="Cancel" onClick={() => onClose()} />
          <Button look="primary" label="Save" disabled={!canSave} onClick={save} />
        </div>
      </div>
    </Dialog>
  );
}
