import { ListOrdered, Sparkles } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import type { RankedView } from "../../../../../operations/search/rank.ts";
import type { ResultOf } from "../../core/api.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { GROUP_LABELS } from "../../entry/labels.ts";
import { Badge, Excerpt, KindMark } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { SearchBox, Segments } from "../../ui/fields.tsx";
import { Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Explanation } from "./explanation.tsx";

const HITS = 15;

export function QueryPanel(): VNode {
  const { q = "", rerank, in: given } = route.value.params;
  const group = oneOf(GROUP_LABELS, given);
  const ranks = useQuery(
    "rank",
    q.trim() ? { query: q, in: group && [group], rerank: Boolean(rerank), limit: HITS } : null,
  );
  return (
    <>
      <Toolbar title="Query">
        <SearchBox label="Ask as an agent would" value={q} onChange={(q) => setParams({ q, id: undefined })} />
        <Segments
          label="Group"
          options={{ "": "All", ...GROUP_LABELS }}
          value={group}
          onChange={(value) => setParams({ in: value, id: undefined })}
        />
        <Button
          icon={Sparkles}
          label="Rerank"
          shortcut="r"
          pressed={Boolean(rerank)}
          onClick={() => setParams({ rerank: rerank ? "" : "1" })}
        />
      </Toolbar>
      <Notices notices={ranks.notices} />
      {q.trim() ? (
        <Loaded query={ranks}>{(data) => <Rankings {...data} />}</Loaded>
      ) : (
        <Empty icon={ListOrdered} title="See why a search ranks as it does">
          Press <kbd>/</kbd> and type a question. You get the ranking by keyword, the one by meaning, and the final one
          that an agent is given, with each score taken apart.
        </Empty>
      )}
    </>
  );
}

function Rankings({ keyword, vector, final, terms, searched, semantic }: ResultOf<"rank">): VNode {
  const current = route.value.params.id ?? final[0]?.id;
  const placeIn = (hits: RankedView[], id: string, name: string): string[] => {
    const place = hits.findIndex((hit) => hit.id === id) + 1;
    return place > 0 ? [`${name} #${place}`] : [];
  };
  const finalPlace = ({ id }: RankedView): string =>
    placeIn(final, id, "final")[0] ?? (final.length < HITS ? "left out" : `below the first ${HITS}`);
  return (
    <div class="rankings">
      <Column
        title="Keyword"
        about={`BM25 for ${terms.join(", ") || "no word"}`}
        none="No entry has these words."
        hits={keyword}
      >
        {(hit, place) => <Hit hit={hit} place={place} current={current} aside={finalPlace(hit)} />}
      </Column>
      <Column
        title="Meaning"
        about="Cosine of the query's and the entry's vectors"
        none={semantic ? "Nothing is embedded yet." : "No model answered, so only keywords count."}
        hits={vector}
      >
        {(hit, place) => <Hit hit={hit} place={place} current={current} aside={finalPlace(hit)} />}
      </Column>
      <Column
        title="Final"
        about={`What an agent is given, out of ${count(searched, "entry", "entries")}`}
        none="Nothing is close enough to be worth an agent's context."
        hits={final}
      >
        {(hit, place) => (
          <>
            <Hit
              hit={hit}
              place={place}
              current={current}
              aside={[...placeIn(keyword, hit.id, "keyword"), ...placeIn(vector, hit.id, "meaning")].join(" · ")}
            />
            {hit.id === current && <Explanation hit={hit} />}
          </>
        )}
      </Column>
    </div>
  );
}

interface ColumnProps {
  title: string;
  about: string;
  /** The text to show when there are no hits. */
  none: string;
  hits: RankedView[];
  children(hit: RankedView, place: number): ComponentChildren;
}

function Column({ title, about, none, hits, children }: ColumnProps): VNode {
  return (
    <section class="list" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p class="muted one-line">{about}</p>
      </header>
      <ol class="scroll">
        {hits.map((hit, index) => (
          <li key={hit.id}>{children(hit, index + 1)}</li>
        ))}
        {hits.length === 0 && <li class="muted none">{none}</li>}
      </ol>
    </section>
  );
}

/** The chosen entry lights up in all three columns, but the keys j and k move only in the final ranking. */
function Hit({
  hit,
  place,
  current,
  aside,
}: {
  hit: RankedView;
  place: number;
  current?: string;
  aside: string;
}): VNode {
  return (
    <button
      type="button"
      class="row"
      data-row={hit.parts && ""}
      aria-current={hit.id === current}
      onClick={() => setParams({ id: hit.id })}
    >
      <span class="headline">
        <b class="place">{place}</b>
        <KindMark kind={hit.kind} />
        {hit.weak && <Badge tone="weak" label="weak match" />}
        <span class="muted fill">{aside}</span>
        <b class="number">{hit.score.toFixed(3)}</b>
      </span>
      <Excerpt text={hit.text} />
    </button>
  );
}
