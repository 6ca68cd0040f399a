import { MessagesSquare } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { count } from "../../../../../base/text.ts";
import { clockOf, dayOf } from "../../core/format.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Badge } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { ConversationDetail } from "./conversation.tsx";
import { CLIENT_LABELS, ClientMark, type Conversation, Timeline } from "./timeline.tsx";

const PAGE_SIZE = 60;

export function Conversations(): VNode {
  const { id } = route.value.params;
  const client = oneOf(CLIENT_LABELS, route.value.params.client);
  const [limit, setLimit] = useState(PAGE_SIZE);
  const listed = useQuery("sessions", { limit, client });
  const shown = listed.data?.sessions ?? [];
  const inUse = listed.data?.clients ?? [];
  const choices = Object.entries(CLIENT_LABELS).filter(([name]) => name === client || inUse.includes(name));
  const first = listed.isLoading ? undefined : shown[0]?.id;
  useLayoutEffect(() => {
    if (!id && first) setParams({ id: first });
  }, [id, first]);
  return (
    <>
      <Toolbar title="Conversations">
        <Segments
          label="Client"
          options={{ "": "All", ...Object.fromEntries(choices) }}
          value={client}
          onChange={(client) => setParams({ client, id: undefined })}
        />
      </Toolbar>
      <Loaded query={listed}>
        {({ sessions }) => (
          <>
            {shown.length > 0 && <Timeline conversations={shown} current={id} />}
            <div class="split">
              <div class="list scroll">
                {shown.length > 0 ? <ByDay conversations={shown} current={id} /> : <Nothing client={client} />}
                {sessions.length === limit && (
                  <Button look="quiet" label="Show earlier conversations" onClick={() => setLimit(2 * limit)} />
                )}
              </div>
              {id && (
                <div class="scroll" key={id}>
                  <ConversationDetail id={id} />
                </div>
              )}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function ByDay({ conversations, current }: { conversations: Conversation[]; current?: string }): VNode {
  const days = Map.groupBy(conversations, ({ last_active_at }) => dayOf(last_active_at));
  return (
    <section aria-label="By day">
      {[...days].map(([day, own]) => (
        <Fragment key={day}>
          <h3 class="day">{day}</h3>
          {own.map(({ id, client, state, branch, messages, last_active_at, goal }) => (
            <Row key={id} isCurrent={id === current} onClick={() => setParams({ id })}>
              <span class="headline">
                <ClientMark client={client} />
                {state !== "ended" && <Badge tone={state} />}
                <span class="muted fill">{[count(messages, "message"), branch].filter(Boolean).join(" · ")}</span>
                <time class="muted">{clockOf(last_active_at)}</time>
              </span>
              <span class="excerpt">{goal ?? <i class="muted">Nothing was asked yet</i>}</span>
            </Row>
          ))}
        </Fragment>
      ))}
    </section>
  );
}

function Nothing({ client }: { client?: string }): VNode {
  const title = client ? `No conversations with ${CLIENT_LABELS[client]}` : "No conversations yet";
  return (
    <Empty icon={MessagesSquare} title={title}>
      After <code>moorline setup</code> they are recorded as you work.{" "}
      <code>moorline import --from {client ?? Object.keys(CLIENT_LABELS)[0]}</code> reads the earlier ones.
    </Empty>
  );
}
