import type { VNode } from "preact";
import { shortId } from "../../../../base/ids.ts";
import { hashTag } from "../../../../base/text.ts";
import type { EntryView } from "../../../../operations/view.ts";
import type { ResultOf } from "../core/api.ts";
import { momentOf } from "../core/format.ts";
import { hrefOf } from "../core/route.ts";
import { useMayWrite, useStatus } from "../core/status.ts";
import { useQuery } from "../core/use-query.ts";
import { Facts, Section } from "../ui/layout.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Prose } from "../ui/prose.tsx";
import { Actions } from "./actions.tsx";
import { CONFLICT_LABELS, INCOMING_LABELS, LINK_LABELS } from "./labels.ts";
import { type EntryOrigin, Provenance } from "./provenance.tsx";
import { Revisions } from "./revisions.tsx";
import { EntryLink, Excerpt, Headline } from "./summary.tsx";

const SHOWN_LINKS = 30;

/** Callers also pass the id as `key`, so that a shortcut can never act on the entry that was shown before. */
export function EntryDetail({ id }: { id: string }): VNode {
  const got = useQuery("get", { id, history: true, links: true, around: 2 });
  const why = useWhy(id);
  const mayWrite = useMayWrite();
  return (
    <Loaded query={got}>
      {(entry) => (
        <article class="detail" aria-label="Entry">
          <Headline entry={entry} />
          <EntryText entry={entry} />
          {mayWrite && entry.kind !== "chunk" && (
            <div class="cluster">
              <Actions entry={entry} />
            </div>
          )}
          {entry.edited_twice && <p class="banner">Two machines edited it in different ways. See its history.</p>}
          {why && <Provenance why={why} />}
          <Relations entry={entry} />
          <Revisions id={entry.id} revisions={entry.revisions ?? []} />
          <Section title="Details">
            <Origin entry={entry} session={why?.session ?? entry.session} />
          </Section>
        </article>
      )}
    </Loaded>
  );
}

export function useWhy(id: string): EntryOrigin | undefined {
  const { data } = useQuery("why", useStatus()?.mode === "restricted" ? null : { id, diff: true });
  return data && "claims" in data ? data : undefined;
}

export function EntryText({ entry: { kind, text, withheld } }: { entry: EntryView }): VNode {
  if (withheld) return <Excerpt text="" />;
  if (kind === "chunk") return <pre class="source">{text}</pre>;
  if (kind === "page") return <Markdown text={text} />;
  return (
    <p class="text lead">
      <Prose text={text} />
    </p>
  );
}

function Relations({
  entry: { links = [], conflicts = [], before = [], after = [] },
}: {
  entry: ResultOf<"get">;
}): VNode {
  const turns = (entries: EntryView[]): VNode[] =>
    entries.map((turn) => <EntryLink key={turn.id} entry={turn} lead={turn.speaker ?? undefined} />);
  return (
    <>
      {conflicts.length > 0 && (
        <Section
          title="In conflict with"
          aside={<a href={hrefOf("review", { show: "conflicts" })}>Settle in Review</a>}
        >
          {conflicts.map(({ id, kind }) => (
            <ConflictingEntry key={id} id={id} lead={CONFLICT_LABELS[kind]} />
          ))}
        </Section>
      )}
      {links.length > 0 && (
        <Section title="Links" aside={links.length > SHOWN_LINKS && `the last ${SHOWN_LINKS} of ${links.length}`}>
          {links.slice(-SHOWN_LINKS).map(({ entry, type, outgoing }) => {
            const lead = (outgoing ? LINK_LABELS : INCOMING_LABELS)[type];
            return <EntryLink key={`${lead} ${entry.id}`} entry={entry} lead={lead} />;
          })}
        </Section>
      )}
      {before.length > 0 && <Section title="Said before">{turns(before)}</Section>}
      {after.length > 0 && <Section title="Said after">{turns(after)}</Section>}
    </>
  );
}

function ConflictingEntry({ id, lead }: { id: string; lead: string }): VNode | null {
  const { data } = useQuery("get", { id });
  return data ? <EntryLink entry={data} lead={lead} /> : null;
}

function Origin({ entry, session }: { entry: EntryView; session: string | null }): VNode {
  const { id, source, start_line, end_line, superseded_by, commit } = entry;
  const facts = {
    Id: <code>{id}</code>,
    Project: entry.project ?? "every project",
    Written: [momentOf(entry.created_at), entry.speaker ?? entry.author].filter(Boolean).join(" by "),
    Changed: entry.updated_at !== entry.created_at && momentOf(entry.updated_at),
    Branch: [entry.branch, commit && shortId(commit)].filter(Boolean).join(" at "),
    Source: start_line ? `${source}:${start_line}-${end_line}` : source,
    Topic: entry.topic,
    Importance: entry.kind !== "chunk" && `${entry.importance} of 5`,
    Tags:
      entry.tags.length > 0 &&
      entry.tags.map((tag) => (
        <a key={tag} href={hrefOf("memory", { tag, id })}>
          {hashTag(tag)}
        </a>
      )),
    Conversation: session && <a href={hrefOf("conversations", { id: session })}>{session}</a>,
    "Superseded by": superseded_by && <a href={hrefOf("memory", { id: superseded_by })}>{shortId(superseded_by)}</a>,
    Graph: entry.kind !== "chunk" && <a href={hrefOf("graph", { around: id, id })}>Show its neighbourhood</a>,
  };
  return <Facts facts={facts} />;
}
