import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type EventName, eventStoredAs } from "../../../../../agents/hooks/events.ts";
import { shortId } from "../../../../../base/ids.ts";
import { count } from "../../../../../base/text.ts";
import { WORDING_NOTES } from "../../../../../operations/sessions/wording-notes.ts";
import type { EntryView } from "../../../../../operations/view.ts";
import type { ResultOf } from "../../core/api.ts";
import { clockOf, momentOf } from "../../core/format.ts";
import { hrefOf, route } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Badge, EntryLink, Excerpt } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { ByDays, type Timed } from "../../ui/days.tsx";
import { Section } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Prose } from "../../ui/prose.tsx";
import { Ledger } from "./ledger.tsx";
import { ClientMark } from "./timeline.tsx";

type Shown = ResultOf<"sessionsShow">;

const PAGE_SIZE = 50;
const SHOWN_CHARS = 1500;
const WHEN_INJECTED: Partial<Record<EventName, string>> = {
  start: "at the start",
  prompt: "with this prompt",
  "subagent-start": "to a subagent",
  edit: "before an edit",
};

export function ConversationDetail({ id }: { id: string }): VNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <Loaded query={useQuery("sessionsShow", { id, limit })}>
      {(shown) => {
        const { client, branch, started_at, goal, ledger, messages, turns, subagents } = shown;
        const facts = [
          branch && `on ${branch}`,
          started_at && momentOf(started_at),
          subagents.length > 0 && count(subagents.length, "subagent"),
        ];
        return (
          <article class="detail" aria-label="Conversation">
            <span class="headline">
              <ClientMark client={client} />
              {shown.state !== "ended" && <Badge tone={shown.state} />}
              <span class="muted fill">{facts.filter(Boolean).join(" · ")}</span>
              <code>{shown.id.slice(0, 13)}</code>
            </span>
            {shown.parent && (
              <p>
                A subagent of{" "}
                <a href={hrefOf("conversations", { ...route.value.params, id: shown.parent })}>this conversation</a>.
              </p>
            )}
            {goal && <h2>{goal}</h2>}
            {ledger && <Ledger text={ledger.text} lists={shown.long_lists} />}
            {subagents.length > 0 && <Subagents openings={shown.subagent_openings} />}
            {shown.narrative && (
              <Section title="Narrative">
                <p class="text">
                  <Prose text={shown.narrative.text} />
                </p>
              </Section>
            )}
            <Section
              title="Messages"
              aside={turns.length < messages ? `the last ${turns.length} of ${messages}` : messages}
            >
              {turns.length < messages && <Button label="Show earlier messages" onClick={() => setLimit(2 * limit)} />}
              <ByDays items={inOrder(shown)} />
            </Section>
          </article>
        );
      }}
    </Loaded>
  );
}

function Subagents({ openings }: { openings: Shown["subagent_openings"] }): VNode {
  return (
    <Section title="Subagents">
      {openings.map(({ id, messages, text }) => (
        <a key={id} class="entry-link" href={hrefOf("conversations", { ...route.value.params, id })}>
          <span class="muted">{count(messages, "message")}</span>
          <Excerpt text={text || "Nothing was recorded"} />
        </a>
      ))}
    </Section>
  );
}

/** Merges messages and injections in time order. An injection is hidden until the messages around it are loaded. */
function inOrder({ turns, injected, messages }: Shown): Timed[] {
  const since = turns.length < messages ? (turns[0]?.created_at ?? "") : "";
  const placed = Map.groupBy(
    injected.filter(({ at }) => at >= since),
    ({ at }) => turns.find(({ created_at }) => created_at > at),
  );
  const before = (turn?: EntryView): Timed[] =>
    (placed.get(turn) ?? []).map((each) => ({ at: each.at, item: <Injection key={each.at + each.event} {...each} /> }));
  const said = (turn: EntryView): Timed => ({ at: turn.created_at, item: <Turn key={turn.id} turn={turn} /> });
  return [...turns.flatMap((turn) => [...before(turn), said(turn)]), ...before(undefined)];
}

export function Turn({ turn, isMarked }: { turn: EntryView; isMarked?: boolean }): VNode {
  const { id, speaker, text, created_at } = turn;
  return (
    <li data-speaker={speaker} aria-current={isMarked}>
      <a class="speaker" href={hrefOf("memory", { in: "sessions", id })} title="Open in Memory">
        {speaker} <time class="muted">{clockOf(created_at)}</time>
      </a>
      <p class="text">
        <Prose text={text.slice(0, SHOWN_CHARS)} />
        {text.length > SHOWN_CHARS && <a href={hrefOf("memory", { in: "sessions", id })}>… read all</a>}
      </p>
    </li>
  );
}

function whenInjected(stored: string): string {
  const event = eventStoredAs(stored);
  return (event && WHEN_INJECTED[event]) ?? `at ${stored}`;
}

function Injection({ at, event, entries, gone }: Shown["injected"][number]): VNode {
  return (
    <li>
      <span class="speaker">
        Moorline <time class="muted">{clockOf(at)}</time>
      </span>
      <div class="injection">
        <p>
          <Sparkles size={12} /> Injected {count(entries.length + gone, "entry", "entries")} {whenInjected(event)}
        </p>
        {entries.map((entry) => (
          <InjectedEntry key={entry.id} entry={entry} />
        ))}
        {gone > 0 && <small class="muted">No longer stored: {count(gone, "entry", "entries")}.</small>}
      </div>
    </li>
  );
}

/** Shows an entry's text as it was injected, linked to the entry's current version. */
function InjectedEntry({ entry }: { entry: Shown["injected"][number]["entries"][number] }): VNode {
  const note = WORDING_NOTES[entry.wording];
  return (
    <>
      <EntryLink entry={{ ...entry, text: entry.text || shortId(entry.id) }} />
      {note && <small class="muted">{note}</small>}
    </>
  );
}
