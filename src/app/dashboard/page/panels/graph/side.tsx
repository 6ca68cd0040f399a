import { Crosshair, Route, X } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../../../base/text.ts";
import type { EntryView } from "../../../../../operations/view.ts";
import type { ResultOf } from "../../core/api.ts";
import { whole } from "../../core/format.ts";
import { hrefOf, route, setParams } from "../../core/route.ts";
import { type Query, useQuery } from "../../core/use-query.ts";
import { INCOMING_LABELS, LINK_LABELS } from "../../entry/labels.ts";
import { Picker } from "../../entry/picker.tsx";
import { Excerpt, Summary } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Facts, Row, Section } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import type { Scene } from "./drawing.ts";

function wording({ from, type, weight, automatic, reason }: Scene["links"][number], seenFrom: string): string {
  const verb = (from === seenFrom ? LINK_LABELS : INCOMING_LABELS)[type];
  return [verb, weight < 1 && weight.toFixed(2), automatic && `guessed from ${reason ?? "likeness"}`]
    .filter(Boolean)
    .join(" · ");
}

export function Chosen({ id, scene }: { id: string; scene?: Scene }): VNode {
  const [isPicking, setPicking] = useState(false);
  const own = scene?.links.filter(({ from, to }) => from === id || to === id) ?? [];
  const trace = (to?: string): void => {
    setPicking(false);
    if (to) setParams({ view: undefined, from: id, to });
  };
  return (
    <Loaded query={useQuery("get", { id })}>
      {(entry) => (
        <>
          <Section
            title="Chosen"
            aside={
              <Button
                look="icon"
                icon={X}
                label="Choose none"
                shortcut="Escape"
                onClick={() => setParams({ id: undefined })}
              />
            }
          >
            <div class="card">
              <Summary entry={entry} />
              <a href={hrefOf("memory", { id })}>Open in Memory</a>
            </div>
            <div class="cluster">
              <Button
                icon={Crosshair}
                label="Focus"
                shortcut="o"
                onClick={() => setParams({ view: undefined, around: id })}
              />
              <Button icon={Route} label="Trace a path" shortcut="p" onClick={() => setPicking(true)} />
            </div>
          </Section>
          {own.length > 0 && (
            <Section title="Neighbours" aside={own.length}>
              {own.map((link) => {
                const other = link.from === id ? link.to : link.from;
                return (
                  <Row key={`${link.type} ${link.from} ${link.to}`} onClick={() => setParams({ id: other })}>
                    <span class="muted one-line">{wording(link, id)}</span>
                    <Excerpt text={scene?.dots.find((dot) => dot.id === other)?.label ?? ""} />
                  </Row>
                );
              })}
            </Section>
          )}
          {isPicking && <Picker title="Trace a path to which note?" except={id} onPick={trace} />}
        </>
      )}
    </Loaded>
  );
}

export function Path({ path }: { path: Query<ResultOf<"graphPath">> }): VNode {
  const clear = (): void => setParams({ from: undefined, to: undefined, by: undefined });
  return (
    <Section
      title="Path"
      aside={<Button look="icon" icon={X} label="Clear the path" shortcut="Escape" onClick={clear} />}
    >
      <Segments
        label="Path"
        options={{ "": "Fewest links", strength: "Strongest" }}
        value={route.value.params.by}
        onChange={(by) => setParams({ by })}
      />
      <Notices notices={path.notices} />
      <Loaded query={path}>
        {({ found, entries, links, strength }) => (
          <>
            <p class="muted">
              {found
                ? `${count(links.length, "link")}, of strength ${strength.toFixed(2)}`
                : "No path of up to ten links that fit the filters joins these two."}
            </p>
            {entries.map((entry, index) => (
              <Fragment key={entry.id}>
                <Row onClick={() => setParams({ id: entry.id })}>
                  <Summary entry={entry} />
                </Row>
                {links[index] && <p class="step muted">{wording(links[index], entry.id)}</p>}
              </Fragment>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function Health(): VNode {
  const focusRow = (entry: EntryView, lead?: string): VNode => (
    <Row key={entry.id} onClick={() => setParams({ around: entry.id, id: entry.id })}>
      {lead && <span class="muted">{lead}</span>}
      <Excerpt text={entry.text} />
    </Row>
  );
  return (
    <Loaded query={useQuery("graphHealth", {})}>
      {({ notes, manual, automatic, orphans, dangling, hubs }) => (
        <>
          <Section title="Health">
            <Facts
              facts={{
                Notes: whole(notes),
                "Manual links": whole(manual),
                "Guessed links": whole(automatic),
                Orphans: whole(orphans.count),
                "Dangling links": whole(dangling.manual + dangling.automatic),
              }}
            />
            {dangling.automatic > 0 && (
              <p class="muted">
                <code>moorline graph prune</code> deletes the guessed links that lead to retired notes.
              </p>
            )}
          </Section>
          {hubs.length > 0 && (
            <Section title="Hubs">{hubs.map((hub) => focusRow(hub, count(hub.links, "link")))}</Section>
          )}
          {orphans.count > 0 && (
            <Section title="Without a link" aside="the newest">
              {orphans.latest.map((orphan) => focusRow(orphan))}
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
