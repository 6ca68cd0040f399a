import { Globe, Pin, Users } from "lucide-preact";
import type { VNode } from "preact";
import { hashTag } from "../../../../base/text.ts";
import type { EntryView } from "../../../../operations/view.ts";
import type { Kind } from "../../../../store/entries/entry.ts";
import { ago, momentOf } from "../core/format.ts";
import { hrefOf } from "../core/route.ts";
import { Prose } from "../ui/prose.tsx";
import { KIND_LABELS } from "./labels.ts";

const SHOWN = { chars: 400, tags: 3 };

export function KindMark({ kind }: { kind: Kind }): VNode {
  return (
    <span class="kind" style={{ "--colour": `var(--kind-${kind})` }}>
      {KIND_LABELS[kind]}
    </span>
  );
}

export function Badge({ tone, label = tone }: { tone: string; label?: string }): VNode {
  return <span class={`badge ${tone}`}>{label}</span>;
}

export function Age({ time }: { time: string }): VNode {
  return (
    <time class="muted" dateTime={time} title={momentOf(time)}>
      {ago(time)}
    </time>
  );
}

/** One line with an entry's kind, badges and age. An entry that cites no code gets no verdict badge. */
export function Headline({ entry }: { entry: EntryView }): VNode {
  const { kind, state, status, reason, speaker, source, tags } = entry;
  return (
    <span class="headline">
      <KindMark kind={kind} />
      {entry.pinned && <Pin size={12} aria-label="Pinned" />}
      {entry.shared && <Users size={12} aria-label="Shared" />}
      {entry.project === null && <Globe size={12} aria-label="Global" />}
      {state !== "active" && <Badge tone={state} />}
      {state === "active" && (reason || status !== "unchecked") && <Badge tone={status} />}
      {(entry.conflicts || entry.edited_twice) && <Badge tone="conflict" />}
      {entry.weak && <Badge tone="weak" label="weak match" />}
      <span class="muted fill">
        {kind === "chunk" ? source : (speaker ?? tags.slice(0, SHOWN.tags).map(hashTag).join(" "))}
      </span>
      <Age time={entry.created_at} />
    </span>
  );
}

export function Excerpt({ text }: { text: string }): VNode {
  return (
    <span class="excerpt">
      {text ? <Prose text={text.slice(0, SHOWN.chars)} /> : <i class="muted">Withheld in restricted mode</i>}
    </span>
  );
}

export function Summary({ entry }: { entry: EntryView }): VNode {
  return (
    <>
      <Headline entry={entry} />
      <Excerpt text={entry.text} />
    </>
  );
}

/** One line that leads to the entry in the Memory panel. */
export function EntryLink({ entry, lead }: { entry: Pick<EntryView, "id" | "kind" | "text">; lead?: string }): VNode {
  return (
    <a class="entry-link" href={hrefOf("memory", { id: entry.id })}>
      {lead ? <span class="muted">{lead}</span> : <KindMark kind={entry.kind} />}
      <Excerpt text={entry.text} />
    </a>
  );
}

export function InstructionSummary({
  instruction,
}: {
  instruction: { status: string; path: string; line: number; text: string };
}): VNode {
  return (
    <>
      <span class="headline">
        <Badge tone={instruction.status} />
        <span class="muted fill">{`${instruction.path}:${instruction.line}`}</span>
      </span>
      <Excerpt text={instruction.text} />
    </>
  );
}
