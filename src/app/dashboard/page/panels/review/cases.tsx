import { Archive, Check, CheckCheck, Pencil } from "lucide-preact";
import type { VNode } from "preact";
import { isProofNote } from "../../../../../knowledge/claims/commands/proof-notes.ts";
import type { ConflictPair } from "../../../../../operations/claims/review.ts";
import type { EditableView, EntryView } from "../../../../../operations/view.ts";
import { act } from "../../core/act.ts";
import { momentOf } from "../../core/format.ts";
import { hrefOf } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { EntryText, useWhy } from "../../entry/detail.tsx";
import { openEditor } from "../../entry/draft.ts";
import { confirm, forget, supersede } from "../../entry/edits.ts";
import { Provenance } from "../../entry/provenance.tsx";
import { Headline } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Section } from "../../ui/layout.tsx";

const QUESTIONS: Record<ConflictPair["kind"], string> = {
  duplicate: "These two notes say nearly the same. Which should stay?",
  replacement: "The newer note seems to replace the older. Which holds?",
  contradiction: "These two notes contradict each other. Which holds?",
};

/** The Review item for a stale or contradicted note. */
export function FailedNote({ note }: { note: EditableView }): VNode {
  const why = useWhy(note.id);
  const isStale = note.status === "stale";
  // Confirming cannot renew a proof or clear a failed command. Both have to be run again.
  const isProof = isProofNote(note);
  const hasFailedCommand = note.verify !== null && why?.claims[0]?.status === "contradicted";
  return (
    <article class="detail" aria-label="Case">
      <h2>
        {isStale
          ? "The code behind this note has changed. Does it still hold?"
          : hasFailedCommand
            ? "The command that proves this note has failed."
            : "The code no longer has what this note cites."}
      </h2>
      <Card entry={note} />
      {useMayWrite() && (
        <div class="cluster">
          {isProof && <a href={hrefOf("proof")}>Run it again in Proof</a>}
          {isStale && !isProof && (
            <Button look="primary" icon={Check} label="Still holds" shortcut="c" onClick={() => confirm(note, false)} />
          )}
          <Button icon={Pencil} label="Correct it" shortcut="e" onClick={() => openEditor(note)} />
          <Button icon={Archive} label="Forget" shortcut="f" onClick={() => forget([note.id])} />
          {!isStale && !hasFailedCommand && (
            <Button
              icon={Check}
              label="Keep, and stop checking that"
              shortcut="C"
              onClick={() => confirm(note, true)}
            />
          )}
          {note.shared && <span class="muted">It is shared, so this changes {note.source}.</span>}
        </div>
      )}
      {why && <Provenance why={why} />}
    </article>
  );
}

export function Conflict({ pair: { kind, older, newer, opinion } }: { pair: ConflictPair }): VNode {
  const keepBoth = (): Promise<unknown> =>
    act("conflictsDismiss", { one: older.id, other: newer.id }, () => ({ message: "Both notes stand." }));
  return (
    <article class="detail" aria-label="Case">
      <h2>{QUESTIONS[kind]}</h2>
      <div class="pair">
        <Section title="Older">
          <Card entry={older} />
        </Section>
        <Section title="Newer">
          <Card entry={newer} />
        </Section>
      </div>
      {opinion && (
        <p class="muted">
          A language model's verdict is "{opinion.verdict}": {opinion.reason}
        </p>
      )}
      {useMayWrite() && (
        <div class="cluster">
          <Button
            look="primary"
            icon={Check}
            label="Keep the newer"
            shortcut="n"
            disabled={!mayReplace(newer, older)}
            onClick={() => retire(older, newer)}
          />
          <Button
            label="Keep the older"
            shortcut="o"
            disabled={!mayReplace(older, newer)}
            onClick={() => retire(newer, older)}
          />
          <Button icon={CheckCheck} label="Both hold" shortcut="b" onClick={keepBoth} />
        </div>
      )}
      <p class="muted">
        A note that is not kept is marked as superseded. It is no longer recalled, and can be restored.
        {(older.shared || newer.shared) && " A shared note loses its file instead."}
        {older.project !== newer.project && " A project's note cannot replace one that other projects rely on."}
      </p>
    </article>
  );
}

/** A shared note cannot be superseded, since its file would still say it to everyone else. */
function retire(note: EntryView, kept: EntryView): Promise<unknown> {
  return note.shared ? forget([note.id]) : supersede(note.id, kept.id);
}

function mayReplace(successor: EntryView, { project }: EntryView): boolean {
  return successor.project === null || successor.project === project;
}

export function Card({ entry }: { entry: EntryView }): VNode {
  return (
    <div class="card">
      <Headline entry={entry} />
      <EntryText entry={entry} />
      <p class="cluster muted">
        <span class="fill">{[momentOf(entry.created_at), entry.author].filter(Boolean).join(" by ")}</span>
        <a href={hrefOf("memory", { id: entry.id })}>Open in Memory</a>
      </p>
    </div>
  );
}
