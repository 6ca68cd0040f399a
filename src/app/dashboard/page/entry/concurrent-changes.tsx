import type { VNode } from "preact";
import { shortId } from "../../../../base/ids.ts";
import type { ResultOf } from "../core/api.ts";
import { useQuery } from "../core/use-query.ts";
import { Prose } from "../ui/prose.tsx";
import type { Fields } from "./draft.ts";
import { WordDiff } from "./revisions.tsx";

interface Props {
  /** What the entry said when the editor was opened. */
  first: Fields;
  present: ResultOf<"get">;
}

/** Shows what others have changed in an entry since the editor was opened, if anything. */
export function ConcurrentChanges({ first, present }: Props): VNode | null {
  const successor = useQuery("get", present.successor ? { id: present.successor } : null).data;
  if (present.state !== "active") {
    return (
      <section class="meanwhile" aria-label="Changed meanwhile">
        <b>
          This note was {successor ? `superseded by ${shortId(successor.id)}` : present.state} while you were editing.
        </b>
        {successor && (
          <p class="text">
            <Prose text={successor.text} />
          </p>
        )}
      </section>
    );
  }
  const now = { kind: present.kind, tags: present.tags.join(", "), importance: String(present.importance) };
  const changed = (["kind", "tags", "importance"] as const).filter((field) => now[field] !== first[field]);
  if (present.text === first.text && changed.length === 0) return null;
  return (
    <section class="meanwhile" aria-label="Changed meanwhile">
      <b>This note was changed while you were editing.</b>
      {present.text !== first.text && <WordDiff before={first.text} after={present.text} />}
      {changed.map((field) => (
        <p key={field} class="muted">
          {field}: <del>{first[field]}</del> <ins>{now[field]}</ins>
        </p>
      ))}
    </section>
  );
}
