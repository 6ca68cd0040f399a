import type { VNode } from "preact";
import { recordedAgents } from "../../../../../agents/labels.ts" with { type: "macro" };
import type { ResultOf } from "../../core/api.ts";
import { clockOf, momentOf, shortDayOf } from "../../core/format.ts";
import { showDetail } from "../../core/pane.ts";
import { setParams } from "../../core/route.ts";

export type Conversation = ResultOf<"sessions">["sessions"][number];

const AGENTS = recordedAgents();
export const CLIENT_LABELS = Object.fromEntries(AGENTS.map(({ name, title }) => [name, title]));

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const HOUR_MS = 3_600_000;

function colourOf(client: string): string {
  const colour = AGENTS.find(({ name }) => name === client)?.colour;
  return colour ? `light-dark(${colour.light}, ${colour.dark})` : "var(--muted)";
}

function tickLabel(time: number, span: number): string {
  return span > 96 * HOUR_MS ? shortDayOf(time) : `${shortDayOf(time)}, ${clockOf(time)}`;
}

export function ClientMark({ client }: { client: string }): VNode {
  return (
    <span class="kind" style={{ "--colour": colourOf(client) }}>
      {CLIENT_LABELS[client] ?? client}
    </span>
  );
}

/**
 * A lane for each client in use, with a bar for each conversation. The bars take no focus: keyboard users have the list.
 */
export function Timeline({ conversations, current }: { conversations: Conversation[]; current?: string }): VNode {
  const startOf = ({ started_at, last_active_at }: Conversation): number => Date.parse(started_at ?? last_active_at);
  const end = Math.max(...conversations.map(({ last_active_at }) => Date.parse(last_active_at)));
  const span = Math.max(end - Math.min(...conversations.map(startOf)), HOUR_MS);
  const share = (milliseconds: number): string => `${(100 * milliseconds) / span}%`;
  return (
    <section class="timeline" aria-label="Timeline">
      {Object.keys(CLIENT_LABELS)
        .filter((client) => conversations.some((each) => each.client === client))
        .map((client) => (
          <div key={client}>
            <ClientMark client={client} />
            <div class="lane" style={{ "--colour": colourOf(client) }}>
              {conversations
                .filter((conversation) => conversation.client === client)
                .map((conversation) => {
                  const { id, goal, last_active_at } = conversation;
                  const start = startOf(conversation);
                  const last = Date.parse(last_active_at);
                  return (
                    <button
                      key={id}
                      type="button"
                      tabIndex={-1}
                      title={`${momentOf(start)}: ${goal ?? id}`}
                      aria-pressed={id === current}
                      style={{ right: share(end - last), width: share(last - start) }}
                      onClick={() => {
                        showDetail();
                        setParams({ id });
                      }}
                    />
                  );
                })}
            </div>
          </div>
        ))}
      <div>
        <span />
        <div class="ticks muted">
          {TICKS.map((tick) => (
            <span key={tick}>{tickLabel(end - (1 - tick) * span, span)}</span>
          ))}
        </div>
      </div>
    </section>
  );
}
