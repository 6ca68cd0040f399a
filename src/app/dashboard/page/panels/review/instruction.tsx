import type { VNode } from "preact";
import { shortId } from "../../../../../base/ids.ts";
import type { LineFinding } from "../../../../../knowledge/claims/instructions/finding.ts";
import { Facts } from "../../ui/layout.tsx";
import { Prose } from "../../ui/prose.tsx";

/** The Review item for a line of an instruction file. The file is the user's to edit, so it has no buttons. */
export function Instruction({ finding }: { finding: LineFinding }): VNode {
  const { path, line, text, reason, written_in, broken_by: broke } = finding;
  return (
    <article class="detail" aria-label="Case">
      <h2>Your agents are still told this, and the code no longer bears it out.</h2>
      <div class="card">
        <code>{`${path}:${line}`}</code>
        <p class="text lead">
          <Prose text={text} />
        </p>
      </div>
      <Facts
        facts={{
          Now: reason,
          "True at": <code>{shortId(written_in)}</code>,
          "Broken by": broke ? (
            <>
              <code>{shortId(broke.commit)}</code> {broke.date} {broke.subject}
            </>
          ) : (
            "a change that is not committed"
          ),
        }}
      />
      <p class="muted">Correct or delete the line in that file. It is checked again when Review is next opened.</p>
    </article>
  );
}
