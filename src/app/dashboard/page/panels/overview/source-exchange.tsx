import type { VNode } from "preact";
import { hrefOf } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { ByDays } from "../../ui/days.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Turn } from "../conversations/conversation.tsx";

/** A message with those around it, since what a rule is about is often in the turn before. */
export function SourceExchange({ id }: { id: string }): VNode {
  return (
    <Loaded query={useQuery("get", { id, around: 2 })}>
      {({ before = [], after = [], ...message }) => (
        <div>
          <ByDays
            items={[...before, message, ...after].map((turn) => ({
              at: turn.created_at,
              item: <Turn key={turn.id} turn={turn} isMarked={turn === message} />,
            }))}
          />
          {message.session && <a href={hrefOf("conversations", { id: message.session })}>Open the conversation</a>}
        </div>
      )}
    </Loaded>
  );
}
