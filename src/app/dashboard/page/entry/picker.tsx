import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../core/use-query.ts";
import { Dialog } from "../ui/dialog.tsx";
import { SearchBox } from "../ui/fields.tsx";
import { Row } from "../ui/layout.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Summary } from "./summary.tsx";

interface Props {
  title: string;
  /** The id of a note to leave out of the results. */
  except?: string;
  /** Called without an id if the user cancels. */
  onPick(id?: string): void;
}

/** Lets the user choose a note by searching for it. */
export function Picker({ title, except, onPick }: Props): VNode {
  const [query, setQuery] = useState("");
  const found = useQuery("search", { query, in: ["notes"], limit: 12 }, { live: false });
  return (
    <Dialog title={title} onClose={() => onPick()}>
      <div class="picker">
        <SearchBox label="Find a note" value={query} onChange={setQuery} />
        <div class="scroll">
          <Loaded query={found}>
            {({ hits }) => {
              const choices = hits.filter(({ id }) => id !== except);
              if (choices.length === 0) return <p class="muted">No note fits. Try other words.</p>;
              return choices.map((hit) => (
                <Row key={hit.id} onClick={() => onPick(hit.id)}>
                  <Summary entry={hit} />
                </Row>
              ));
            }}
          </Loaded>
        </div>
      </div>
    </Dialog>
  );
}
