import type { VNode } from "preact";
import type { OpenWork } from "../../../overview.ts";
import { hrefOf } from "../../core/route.ts";
import { Age, Excerpt } from "../../entry/summary.tsx";
import { Section } from "../../ui/layout.tsx";
import { Prose } from "../../ui/prose.tsx";
import { ClientMark } from "../conversations/timeline.tsx";

export function OpenWorkList({ work }: { work: OpenWork[] }): VNode {
  return (
    <Section title="Open work">
      {work.length === 0 && <p class="muted">The latest conversations left nothing to do.</p>}
      {work.map(({ conversation, client, branch, at, goal, left }) => (
        <a key={conversation} class="card" href={hrefOf("conversations", { id: conversation })}>
          <span class="headline">
            <ClientMark client={client} />
            <span class="muted fill">{branch}</span>
            <Age time={at} />
          </span>
          {goal && (
            <b>
              <Excerpt text={goal} />
            </b>
          )}
          <span class="text">
            <span class="muted">Left to do: </span>
            <Prose text={left} />
          </span>
        </a>
      ))}
    </Section>
  );
}
