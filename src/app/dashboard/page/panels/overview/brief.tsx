import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../../../base/ids.ts";
import { BYTES_PER_TOKEN, count } from "../../../../../base/text.ts";
import type { Given } from "../../../../../operations/recall/preview.ts";
import { hrefOf } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Button } from "../../ui/button.tsx";
import { Section } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Prose } from "../../ui/prose.tsx";
import { CLIENT_LABELS } from "../conversations/timeline.tsx";

const SHOWN_AT_FIRST = 7;

export function Brief(): VNode {
  const query = useQuery("brief", {});
  const tokens = Math.ceil(new TextEncoder().encode(query.data?.start.text).length / BYTES_PER_TOKEN);
  return (
    <Section title="The brief" aside={tokens > 0 && `about ${count(tokens, "token")}`}>
      <Loaded query={query}>
        {({ client, off, start }) => {
          if (off) {
            return (
              <p class="banner">
                <Prose text={`An agent is given nothing here: ${off}.`} />
              </p>
            );
          }
          if (!start.text) {
            return (
              <p class="muted">
                A new conversation is told nothing yet. Run <code>moorline setup</code>, and the brief fills as you
                work.
              </p>
            );
          }
          return (
            <>
              <p class="muted">What {CLIENT_LABELS[client] ?? client} is told when a conversation starts here.</p>
              <Lines lines={start.lines} />
              <details>
                <summary>The exact text</summary>
                <pre class="source text">{start.text}</pre>
              </details>
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Lines({ lines }: Pick<Given, "lines">): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? lines : lines.slice(0, SHOWN_AT_FIRST);
  const more = lines.length - shown.length;
  return (
    <div class="card brief">
      {[...Map.groupBy(shown, ({ heading }) => heading)].map(([heading, own]) => (
        <div key={heading}>
          {heading && <h4>{heading.replace(/:$/, "")}</h4>}
          {own.map((line) => (
            <Line key={line.text} {...line} />
          ))}
        </div>
      ))}
      {more > 0 && <Button look="quiet" label={`Show ${count(more, "more line")}`} onClick={() => setShowsAll(true)} />}
    </div>
  );
}

/** The id and date that start a line are there for the agent. Here the line is a link instead. */
function Line({ id, text }: Given["lines"][number]): VNode {
  const words = id ? text.replace(new RegExp(`^\\[${shortId(id)}\\] (?:[\\d-]{10}:? )?`), "") : text;
  const label = (id && /^\w+: /.exec(words)?.[0]) ?? "";
  return (
    <a class="text" href={id ? hrefOf("memory", { id }) : undefined}>
      <span class="muted">{label}</span>
      <Prose text={words.slice(label.length)} />
    </a>
  );
}
