import { Check, MessagesSquare, Pencil, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../../../base/ids.ts";
import { count } from "../../../../../base/text.ts";
import type { LearntFix, LearntRule } from "../../../overview.ts";
import { act, writesUnderWay } from "../../core/act.ts";
import { useMayWrite } from "../../core/status.ts";
import { openEditor, openEditorOnFix } from "../../entry/draft.ts";
import { forget } from "../../entry/edits.ts";
import { Age, Badge } from "../../entry/summary.tsx";
import { Button, IgnorePresses } from "../../ui/button.tsx";
import { Section } from "../../ui/layout.tsx";
import { Prose } from "../../ui/prose.tsx";
import { SourceExchange } from "./source-exchange.tsx";

const SHOWN_AT_FIRST = 4;

export function Rules({ rules }: { rules: LearntRule[] }): VNode {
  return (
    <Section title="Learnt rules">
      <p class="muted">
        {rules.length > 0
          ? "From what you typed, and already in force. Keep makes one your own."
          : 'None to look over. Tell an agent something lasting, such as "never amend commits", and it shows here.'}
      </p>
      <FirstFew>
        {rules.map((rule) => (
          <Rule key={rule.id} rule={rule} />
        ))}
      </FirstFew>
    </Section>
  );
}

export function Fixes({ fixes }: { fixes: LearntFix[] }): VNode {
  return (
    <Section title="Learnt fixes">
      <p class="muted">
        {fixes.length > 0
          ? "Given to an agent when the same error comes again. Keep saves one as a note."
          : "None to look over. When a command fails and an agent makes it pass, what helped shows here."}
      </p>
      <FirstFew>
        {fixes.map((fix) => (
          <Fix key={fix.source} fix={fix} />
        ))}
      </FirstFew>
    </Section>
  );
}

function FirstFew({ children }: { children: VNode[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? children : children.slice(0, SHOWN_AT_FIRST);
  const more = children.length - shown.length;
  return (
    <IgnorePresses.Provider value={writesUnderWay.value > 0}>
      {shown}
      {more > 0 && <Button look="quiet" label={`Show ${more} more`} onClick={() => setShowsAll(true)} />}
    </IgnorePresses.Provider>
  );
}

function Rule({ rule }: { rule: LearntRule }): VNode {
  const { id, revision, text, message, status, reason, updated_at } = rule;
  const keep = (): Promise<unknown> =>
    act("confirm", { id, revision }, () => ({ message: "The rule is now your own." }));
  const isContradicted = status === "contradicted";
  return (
    <Learnt
      text={text}
      at={updated_at}
      message={message}
      onKeep={isContradicted ? undefined : keep}
      onEdit={() => openEditor(rule)}
      onDismiss={() => forget([id])}
    >
      {isContradicted && (
        <p class="muted">
          <Badge tone={status} /> {reason}
        </p>
      )}
    </Learnt>
  );
}

function Fix({ fix }: { fix: LearntFix }): VNode {
  const { text, at, source, failures } = fix;
  const keep = (): Promise<unknown> =>
    act("remember", { text, kind: "gotcha", source, gate: false }, ({ id, created }) => ({
      message: `Saved as the note ${shortId(id)}.`,
      undo: created ? () => forget([id]) : undefined,
    }));
  return (
    <Learnt
      text={text}
      at={at}
      message={failures[0] ?? null}
      onKeep={keep}
      onEdit={() => openEditorOnFix(fix)}
      onDismiss={() => forget(failures)}
    >
      {failures.length > 1 && <p class="muted">Seen {count(failures.length, "time")}</p>}
    </Learnt>
  );
}

interface Props {
  text: string;
  at: string;
  /** The message that it was learnt from. */
  message: string | null;
  onKeep?(): unknown;
  onEdit(): unknown;
  onDismiss(): unknown;
  children: ComponentChildren;
}

function Learnt({ text, at, message, onKeep, onEdit, onDismiss, children }: Props): VNode {
  const [showsSource, setShowsSource] = useState(false);
  return (
    <article class="card">
      <p class="text">
        <Prose text={text} />
      </p>
      {children}
      <div class="cluster">
        {useMayWrite() && (
          <>
            {onKeep && <Button icon={Check} label="Keep" onClick={onKeep} />}
            <Button icon={Pencil} label="Edit" onClick={onEdit} />
            <Button icon={X} label="Dismiss" onClick={onDismiss} />
          </>
        )}
        {message && (
          <Button
            look="quiet"
            icon={MessagesSquare}
            label="Source"
            pressed={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          />
        )}
        <span class="fill" />
        <Age time={at} />
      </div>
      {message && showsSource && <SourceExchange id={message} />}
    </article>
  );
}
