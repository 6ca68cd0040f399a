import type { VNode } from "preact";
import type { NoteUse, Report } from "../../../../../knowledge/sessions/metrics/report-types.ts";
import { compact, percent, whole } from "../../core/format.ts";
import { hrefOf } from "../../core/route.ts";
import { Facts, Section } from "../../ui/layout.tsx";
import { Table } from "./table.tsx";

function noteLink({ id, text }: NoteUse): VNode {
  return <a href={hrefOf("memory", { id })}>{text || id}</a>;
}

/** Shows what Moorline added to agents' context, and which notes were used. */
export function Footprint({ report: { estimated, occupancy, maps, notes, rereads } }: { report: Report }): VNode {
  const { median_peak_tokens, peak_tokens, peak_share, compactions } = occupancy;
  return (
    <>
      <Section title="Tools and hooks" aside="tokens are estimated">
        <Table
          items={estimated.calls}
          columns={{
            Call: ({ door, name }) => `${name} ${door}`,
            Calls: ({ calls, failed }) => `${whole(calls)}${failed > 0 ? ` (${failed} failed)` : ""}`,
            Tokens: ({ estimated_tokens }) => compact(estimated_tokens),
            Median: ({ median_ms }) => `${whole(median_ms)} ms`,
            p95: ({ p95_ms }) => `${whole(p95_ms)} ms`,
          }}
          none="No agent has called Moorline yet."
        />
      </Section>
      <Section title="Context">
        <Facts
          facts={{
            "Usual peak": median_peak_tokens !== null && `${compact(median_peak_tokens)} tokens`,
            "Highest peak": peak_tokens !== null && `${compact(peak_tokens)} tokens`,
            "Fullest window": peak_share !== null && percent(peak_share),
            Compactions: whole(compactions),
            "Maps asked for": `${maps.fresh} fresh, ${maps.stale} stale, ${maps.missing} missing`,
          }}
        />
        <Table
          items={rereads}
          columns={{
            "File read again and again": ({ path }) => path,
            Reads: ({ reads }) => whole(reads),
            Conversations: ({ conversations }) => whole(conversations),
          }}
          none="No file is being read again and again."
        />
      </Section>
      <Section title="Notes most used" aside={`${whole(notes.used)} of ${whole(notes.total)} were used`}>
        <Table
          items={notes.most_used}
          columns={{ Note: noteLink, Uses: ({ uses }) => whole(uses) }}
          none="No note has reached an agent yet."
        />
      </Section>
      <Section title="Notes never used" aside={whole(notes.total - notes.used)}>
        <Table items={notes.never_used} columns={{ Note: noteLink, Kind: ({ kind }) => kind }} none="There is none." />
      </Section>
    </>
  );
}
