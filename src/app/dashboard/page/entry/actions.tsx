import { Archive, ArchiveRestore, Check, Pencil, Pin, PinOff, Replace, Users } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../../base/ids.ts";
import { act } from "../core/act.ts";
import type { ResultOf } from "../core/api.ts";
import { hrefOf, oneOf, setParams } from "../core/route.ts";
import { Button } from "../ui/button.tsx";
import { openEditor } from "./draft.ts";
import { confirm, forget, restore, setPinned, supersede } from "./edits.ts";
import { NOTE_LABELS } from "./labels.ts";
import { Picker } from "./picker.tsx";

export function Actions({ entry }: { entry: ResultOf<"get"> }): VNode {
  const [isPicking, setPicking] = useState(false);
  function replaceBy(replacement?: string): void {
    setPicking(false);
    if (replacement) void supersede(entry.id, replacement);
  }
  // The picker stays open even if the entry is retired meanwhile, as the user may be typing in it.
  return (
    <>
      <Buttons entry={entry} onSupersede={() => setPicking(true)} />
      {isPicking && <Picker title={`Which note replaces ${shortId(entry.id)}?`} except={entry.id} onPick={replaceBy} />}
    </>
  );
}

/** The actions that the entry's state allows. */
function Buttons({ entry, onSupersede }: { entry: ResultOf<"get">; onSupersede(): void }): VNode {
  const { id, pinned, shared, status } = entry;
  const isNote = oneOf(NOTE_LABELS, entry.kind) !== undefined;
  const retiring = entry.revisions?.findLast(({ action }) => action === "share" || action === "supersede");
  if (entry.successor && retiring?.action === "share") {
    return <a href={hrefOf("memory", { id: entry.successor })}>It was shared. Open the note that is in use.</a>;
  }
  if (shared && entry.state !== "active") return <span class="muted">Its file is not checked out here.</span>;
  if (entry.state !== "active") {
    return <Button look="primary" icon={ArchiveRestore} label="Restore" shortcut="r" onClick={() => restore([id])} />;
  }

  async function toggleSharing(): Promise<void> {
    const result = shared
      ? await act("unshare", { id }, ({ path }) => ({ message: `Deleted \`${path}\`. The note is private again.` }))
      : await act("share", { id }, ({ path }) => ({ message: `Shared in \`${path}\`. Commit it like code.` }));
    if (result) setParams({ id: result.id });
  }

  return (
    <>
      {isNote && status === "stale" && (
        <Button look="primary" icon={Check} label="Still holds" shortcut="c" onClick={() => confirm(entry, false)} />
      )}
      <Button icon={Pencil} label="Edit" shortcut="e" onClick={() => openEditor(entry)} />
      <Button
        icon={pinned ? PinOff : Pin}
        label={pinned ? "Unpin" : "Pin"}
        shortcut="p"
        onClick={() => setPinned([id], !pinned)}
      />
      {isNote && !shared && <Button icon={Replace} label="Supersede" shortcut="s" onClick={onSupersede} />}
      {isNote && entry.project !== null && (
        <Button icon={Users} label={shared ? "Unshare" : "Share"} onClick={toggleSharing} />
      )}
      <Button icon={Archive} label="Forget" shortcut="f" onClick={() => forget([id])} />
    </>
  );
}
