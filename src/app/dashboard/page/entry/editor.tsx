import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import { shortId } from "../../../../base/ids.ts";
import { ConflictError, call } from "../core/api.ts";
import { oneOf } from "../core/route.ts";
import { useQuery } from "../core/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select } from "../ui/fields.tsx";
import { Prose } from "../ui/prose.tsx";
import { ConcurrentChanges } from "./concurrent-changes.tsx";
import { type Draft, type Fields, isDirty, setField } from "./draft.ts";
import { NOTE_LABELS } from "./labels.ts";
import { discard, saveAsNew, saveRevision } from "./saving.ts";

const IMPORTANCES = { 1: "1, trivial", 2: "2, minor", 3: "3, ordinary", 4: "4, important", 5: "5, essential" };
const REACHES = { "": "This project", global: "Every project" };
const CONFLICT_MESSAGE =
  "Not saved: your change clashes with the one made meanwhile. Work that one into yours, then replace it.";

export function Editor({ draft }: { draft: Draft }): VNode {
  const { base, first, fields } = draft;
  const { data: present, error: missing } = useQuery("get", base ? { id: base.id } : null);
  const [refusal, setRefusal] = useState<unknown>();
  const [isSaving, setSaving] = useState(false);
  const canSave = fields.text.trim() !== "" && isDirty(draft);
  const isRetired = present !== undefined && present.state !== "active";
  const isGone = isRetired || missing !== undefined;
  const hasConflict = refusal instanceof ConflictError && !isGone;
  const failure = refusal === undefined || refusal instanceof ConflictError ? missing : messageOf(refusal);
  const problem = hasConflict ? CONFLICT_MESSAGE : failure;
  const effect = present?.shared ? "This edits its file in the repository. " : "Its history is kept. ";
  const set = (field: keyof Fields) => (value: string) => setField(field, value);

  async function attempt(saving: () => Promise<void>): Promise<void> {
    if (isSaving || !canSave) return;
    setSaving(true);
    await saving().catch(setRefusal);
    setSaving(false);
  }
  const saveOver = (revision?: number): Promise<void> =>
    attempt(() => (base ? saveRevision(draft, base.id, revision ?? base.revision) : saveAsNew(draft)));
  const restoreAndSave = (id: string, revision: number): Promise<void> =>
    attempt(() => call("restore", { id }).then(() => saveRevision(draft, id, revision)));

  return (
    <Dialog title={base ? `Edit ${shortId(base.id)}` : "New note"} isDirty={isDirty(draft)} onClose={discard}>
      <div class="editor">
        <textarea
          aria-label="Text"
          placeholder="One point, in words that will still make sense next year. Name the files and symbols it is about."
          value={fields.text}
          readOnly={isSaving}
          onInput={({ currentTarget }) => setField("text", currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey, repeat }) =>
            key === "Enter" && (ctrlKey || metaKey) && !repeat && saveOver()
          }
        />
        <div class="cluster">
          {oneOf(NOTE_LABELS, fields.kind) && (
            <Select label="Kind" options={NOTE_LABELS} value={fields.kind} onChange={set("kind")} />
          )}
          <Select label="Importance" options={IMPORTANCES} value={fields.importance} onChange={set("importance")} />
          {!base && <Select label="Applies to" options={REACHES} value={fields.reach} onChange={set("reach")} />}
          <input
            class="fill"
            aria-label="Tags"
            placeholder="Tags, with commas"
            value={fields.tags}
            onInput={({ currentTarget }) => setField("tags", currentTarget.value)}
          />
        </div>
        {present && <ConcurrentChanges first={first} present={present} />}
        {problem && (
          <p class="banner bad" role="alert">
            <Prose text={problem} />
          </p>
        )}
        <div class="cluster">
          <span class="muted fill">{!isGone && `${base ? effect : ""}Ctrl+Enter saves.`}</span>
          <Button label="Cancel" onClick={discard} />
          {hasConflict && present && (
            <Button label="Replace it with mine" disabled={!canSave} onClick={() => saveOver(present.revision)} />
          )}
          {base && present?.state === "archived" && (
            <Button
              label="Restore it and save"
              disabled={!canSave}
              onClick={() => restoreAndSave(base.id, base.revision)}
            />
          )}
          {isGone && (
            <Button label="Save as a new note" disabled={!canSave} onClick={() => attempt(() => saveAsNew(draft))} />
          )}
          <Button look="primary" label="Save" disabled={!canSave || isRetired} onClick={() => saveOver()} />
        </div>
      </div>
    </Dialog>
  );
}
