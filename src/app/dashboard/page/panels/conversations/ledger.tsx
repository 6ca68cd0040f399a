import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ResultOf } from "../../core/api.ts";
import { Button } from "../../ui/button.tsx";
import { Facts, Section } from "../../ui/layout.tsx";
import { Prose } from "../../ui/prose.tsx";

type LongList = ResultOf<"sessionsShow">["long_lists"][number];

/** The ledger's `Name: value` lines, except the goal, which is shown as the conversation's heading. */
export function Ledger({ text, lists }: { text: string; lists: LongList[] }): VNode {
  const lines = [...text.matchAll(/^(?!Goal:)([A-Z][\w ,]*): (.*)/gm)].map(([, name, value = ""]) => [
    name,
    <Line key={name} text={value} list={lists.find(({ label }) => label === name)} />,
  ]);
  return (
    <Section title="Ledger">
      <Facts facts={Object.fromEntries(lines)} />
    </Section>
  );
}

function Line({ text, list }: { text: string; list?: LongList }): VNode {
  const [isOpen, setOpen] = useState(false);
  const [, shown, more] = /^(.*) (and \w+ more)$/.exec(text) ?? [];
  if (!list || !shown || !more) return <Prose text={text} />;
  if (!isOpen) {
    return (
      <>
        <Prose text={shown} /> <Button look="quiet" label={more} onClick={() => setOpen(true)} />
      </>
    );
  }
  return (
    <ul>
      {!list.is_whole && <li class="muted">The last {list.items.length}. The messages name any others.</li>}
      {list.items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
