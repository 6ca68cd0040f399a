import { Archive, ArchiveRestore, Check, Pencil, Pin, PinOff, Replace, Users } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../base/ids.ts";
import type { EntryView } from "../../../operations/view.ts";
import { act } from "../core/act.ts";
import { oneOf, setParams } from "../core/route.ts";
import { Button } from "../ui/button.tsx";
import { Editor } from "./editor.tsx";
import { confirm, forget, restore, setPinned, supersede } from "./edits.ts";
import { Picker } from "./picker.tsx";
import { NOTE_LABELS } from "./vocabulary.ts";

/** What can be done to the entry as it stands. A shared note is edited in its file. */
export function Actions({ entry }: { entry: EntryView }): VNode {
  const [dialog, setDialog] = useState<"edit" | "supersede">();
  const { id, pinned, shared, status } = entry;
  const isNote = oneOf(NOTE_LABELS, entry.kind) !== undefined;
  if (entry.state !== "active") {
    return <Button look="primary" icon={ArchiveRestore} label="Restore" shortcut="r" onClick={() => restore([id])} />;
  }

  async function toggleSharing(): Promise<void> {
    const result = shared
      ? await act("unshare", { id }, ({ path }) => ({ message: `Deleted \`${path}\`. The note is private again.` }))
      : await act("share", { id }, ({ path }) => ({ message: `Shared in \`${path}\`. Commit it like code.` }));
    if (result) setParams({ id: result.id });
  }
  function replaceBy(replacement?: string): void {
    setDialog(undefined);
    if (replacement) void supersede(id, replacement);
  }

  return (
    <>
      {isNote && status === "stale" && (
        <Button look="primary" icon={Check} label="Still holds" shortcut="c" onClick={() => confirm(id, false)} />
      )}
      {!shared && <Button icon={Pencil} label="Edit" shortcut="e" onClick={() => setDialog("edit")} />}
      {!shared && (
        <Button
          icon={pinned ? PinOff : Pin}
          label={pinned ? "Unpin" : "Pin"}
          shortcut="p"
          onClick={() => setPinned([id], !pinned)}
        />
      )}
      {isNote && !shared && (
        <Button icon={Replace} label="Supersede" shortcut="s" onClick={() => setDialog("supersede")} />
      )}
      {isNote && entry.project !== null && (
        <Button icon={Users} label={shared ? "Unshare" : "Share"} onClick={toggleSharing} />
      )}
      {!shared && <Button icon={Archive} label="Forget" shortcut="f" onClick={() => forget([id])} />}
      {dialog === "edit" && <Editor entry={entry} onClose={() => setDialog(undefined)} />}
      {dialog === "supersede" && (
        <Picker title={`Which note replaces ${shortId(id)}?`} except={id} onPick={replaceBy} />
      )}
    </>
  );
}
