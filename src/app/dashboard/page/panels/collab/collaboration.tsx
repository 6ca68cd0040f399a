import type { VNode } from "preact";
import { shortId } from "../../../../../base/ids.ts";
import { clip, count } from "../../../../../base/text.ts";
import { GROUPS, type Phase } from "../../../../../extras/collab/machine.ts";
import type { AgentView, CollaborationView, MessageView } from "../../../../../extras/collab/view.ts";
import { factsOf } from "../../../../../operations/collab/message-facts.ts";
import { clockOf, momentOf } from "../../core/format.ts";
import { hrefOf } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Badge } from "../../entry/summary.tsx";
import { ByDays } from "../../ui/days.tsx";
import { Facts, Section } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Prose } from "../../ui/prose.tsx";

const STEPS: Phase[] = [...GROUPS.planning, ...GROUPS.coding, "complete"];
const HEADING_CHARS = 140;
const TONES = { completed: "merged", failed: "contradicted", planned: "ended", abandoned: "ended" };

const words = (name: string): string => name.replace("_", " ");

export function StatusBadge({ of: { outcome, turn } }: { of: CollaborationView }): VNode {
  if (outcome) return <Badge tone={TONES[outcome]} label={outcome} />;
  return <Badge tone="running" label={`waiting for ${turn.join(" and ")}`} />;
}

export function CollaborationDetail({ id }: { id: string }): VNode {
  return (
    <Loaded query={useQuery("collabStatus", { id })}>
      {({ collaborations: [view], messages = [] }) => {
        if (!view) return null;
        const { agents, base, head, plan, url } = view;
        const heading = clip(view.task.replace(/\s+/g, " "), HEADING_CHARS);
        return (
          <article class="detail" aria-label="Collaboration">
            <span class="headline">
              <StatusBadge of={view} />
              <span class="muted fill">started {momentOf(view.created_at)}</span>
              <code>{shortId(view.id)}</code>
            </span>
            <h2>{heading}</h2>
            <Steps of={view} />
            <Facts
              facts={{
                Next: view.next,
                Lead: agents[0] && describe(agents[0]),
                Reviewer: agents[1] && describe(agents[1]),
                Implementer: view.mode === "full" && view.implementer,
                Branch: `${view.branch} in ${view.worktree}`,
                Commits: base && head && base !== head && <code>{`${shortId(base)}..${shortId(head)}`}</code>,
                Plan: plan && <a href={hrefOf("memory", { id: plan.note })}>note {shortId(plan.note)}</a>,
                "Pull request": url,
              }}
            />
            {heading !== view.task && (
              <details>
                <summary>The whole task</summary>
                <p class="text">
                  <Prose text={view.task} />
                </p>
              </details>
            )}
            <Section title="Messages" aside={String(messages.length)}>
              <ByDays
                items={messages.map((each) => ({ at: each.at, item: <Message key={each.number} message={each} /> }))}
              />
            </Section>
          </article>
        );
      }}
    </Loaded>
  );
}

function Steps({ of: { mode, phase, previous_phase } }: { of: CollaborationView }): VNode {
  const steps = mode === "full" ? STEPS : STEPS.slice(STEPS.indexOf("review_fix"));
  const reached = STEPS.includes(phase) ? phase : previous_phase;
  return (
    <ol class="phases" aria-label="Phases">
      {steps.map((step) => (
        <li key={step} aria-current={step === reached ? "step" : undefined}>
          {words(step)}
        </li>
      ))}
    </ol>
  );
}

function describe({ name, handoffs, on_offer, checkpoint }: AgentView): string {
  return [name, handoffs > 0 && `taken over ${count(handoffs, "time")}`, on_offer && "awaits a successor", checkpoint]
    .filter(Boolean)
    .join(" · ");
}

function Message({ message }: { message: MessageView }): VNode {
  const { from, at, topic, text } = message;
  return (
    <li>
      <span class="speaker">
        {from} <time class="muted">{clockOf(at)}</time>
      </span>
      <div>
        <b>{words(topic)}</b> <span class="muted">{factsOf(message).join(" · ")}</span>
        {text && (
          <p class="text">
            <Prose text={text} />
          </p>
        )}
      </div>
    </li>
  );
}
