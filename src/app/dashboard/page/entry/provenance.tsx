import type { VNode } from "preact";
import { shortId } from "../../../../base/ids.ts";
import { count } from "../../../../base/text.ts";
import type { CodeChange } from "../../../../knowledge/claims/checking/diffs.ts";
import type { ResultOf } from "../core/api.ts";
import { dayOf } from "../core/format.ts";
import { Section } from "../ui/layout.tsx";
import { Badge } from "./summary.tsx";

export type EntryOrigin = Extract<ResultOf<"why">, { claims: unknown }>;

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** Shows a note's claims with their verdicts, and the code changes and commits behind those verdicts. */
export function Provenance({ why }: { why: EntryOrigin }): VNode {
  const { claims, changes = [], commits_since, anchor, verify, output = "" } = why;
  return (
    <>
      {claims.length > 0 && (
        <Section title="Checked against the code">
          <ul class="claims">
            {claims.map(({ cited, status, reason }) => (
              <li key={cited}>
                <Badge tone={status} />
                <span>{reason ?? cited}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {verify && (
        <Section title="Its command">
          <pre class="source">{`$ ${verify}\n${output}`}</pre>
        </Section>
      )}
      {changes.length > 0 && (
        <Section title="The code that changed" aside={`from ${shortId(anchor?.commit ?? "")} to the working tree`}>
          {changes.map((change) => (
            <Patch key={`${change.path} ${change.symbol}`} change={change} />
          ))}
        </Section>
      )}
      {commits_since.length > 0 && (
        <Section title="Commits since">
          <ul class="commits">
            {commits_since.map(({ commit, subject, author, committed_at }) => (
              <li key={commit}>
                <code>{shortId(commit)}</code>
                <span class="fill">{subject}</span>
                <span class="muted">
                  {author} · {dayOf(committed_at)}
                </span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Patch({ change: { path, symbol, moved_to, lines, left_out } }: { change: CodeChange }): VNode {
  return (
    <figure class="patch">
      <figcaption>
        {path}
        {moved_to && moved_to !== path && ` → ${moved_to}`} <span class="muted">{symbol}</span>
      </figcaption>
      <pre>
        {lines.map((line, index) => (
          <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
            {line}
          </span>
        ))}
        {left_out > 0 && <span class="hunk">and {count(left_out, "more line")}</span>}
      </pre>
    </figure>
  );
}
