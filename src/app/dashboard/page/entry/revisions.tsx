import { diffWords } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { RevisionView } from "../../../../operations/claims/history.ts";
import { act } from "../core/act.ts";
import { useMayWrite } from "../core/status.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/layout.tsx";
import { Age } from "./summary.tsx";

const SHOWN_REVISIONS = 20;
/** Above this many word edits, a diff shows the whole old text and then the whole new one. */
const MOST_EDITS = 500;
const FIELDS = ["kind", "tags", "topic", "importance"] as const;

export function Revisions({ id, revisions }: { id: string; revisions: RevisionView[] }): VNode | null {
  const mayWrite = useMayWrite() && revisions.at(-1)?.state === "active";
  if (revisions.length < 2) return null;
  const rollBack = (revision: number): Promise<unknown> =>
    act("rollback", { id, revision, text_only: true }, () => ({
      message: `It now says what revision ${revision} said.`,
    }));
  const steps = revisions.map((revision, index) => ({ revision, before: revisions[index - 1] })).reverse();
  return (
    <Section title="History" aside={steps.length > SHOWN_REVISIONS && `the last ${SHOWN_REVISIONS} of ${steps.length}`}>
      <ol class="revisions">
        {steps.slice(0, SHOWN_REVISIONS).map(({ revision, before }) => {
          const isReworded = revision.text !== before?.text;
          return (
            <li key={revision.id}>
              <div class="cluster">
                <b>
                  {revision.number}. {revision.action}
                </b>
                <span class="muted fill">{revision.author}</span>
                {mayWrite && isReworded && revision.text !== revisions.at(-1)?.text && (
                  <Button look="quiet" label="Use this wording" onClick={() => rollBack(revision.number)} />
                )}
                <Age time={revision.created_at} />
              </div>
              {isReworded && <WordDiff before={before?.text ?? revision.text} after={revision.text} />}
              {FIELDS.filter((field) => before && String(before[field]) !== String(revision[field])).map((field) => (
                <p key={field} class="muted">
                  {field}: <del>{String(before?.[field] ?? "")}</del> <ins>{String(revision[field] ?? "")}</ins>
                </p>
              ))}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

export function WordDiff({ before, after }: { before: string; after: string }): VNode {
  const parts = useMemo(() => diffWords(before, after, { maxEditLength: MOST_EDITS }), [before, after]) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <p class="text">
      {parts.map(({ value, added, removed }, index) => {
        if (added) return <ins key={index}>{value}</ins>;
        return removed ? <del key={index}>{value}</del> : value;
      })}
    </p>
  );
}
