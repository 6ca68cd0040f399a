import { Pin } from "lucide-preact";
import type { VNode } from "preact";
import { type Params, route, setParams } from "../../core/route.ts";
import { useStatus } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { GROUP_LABELS, KIND_LABELS, NOTE_LABELS } from "../../entry/labels.ts";
import { Button } from "../../ui/button.tsx";
import { optionsOf, Segments, Select } from "../../ui/fields.tsx";
import { RETIRED_LABELS } from "./use-entries.ts";

const MOST_TAGS = 100;
const AGES = { "": "Any time", "1d": "Past day", "7d": "Past week", "30d": "Past month", "365d": "Past year" };
const KINDS_IN: Record<string, Record<string, string>> = {
  notes: NOTE_LABELS,
  sessions: { message: KIND_LABELS.message, diary: KIND_LABELS.diary },
};

/** Changes a filter, and goes back to the first entry of the first page. */
export function setFilter(change: Params): void {
  setParams({ ...change, offset: undefined, id: undefined });
}

export function Filters(): VNode {
  const { in: group = "notes", kind, tag, since, state, pinned } = route.value.params;
  const kinds = KINDS_IN[group];
  const tags = useTags();
  return (
    <div class="filters">
      <Segments
        label="Group"
        options={GROUP_LABELS}
        value={group}
        onChange={(value) => setFilter({ in: value, kind: undefined, tag: undefined })}
      />
      {kinds && (
        <Select
          label="Kind"
          options={{ "": "Any kind", ...kinds }}
          value={kind}
          onChange={(kind) => setFilter({ kind })}
        />
      )}
      {group === "notes" && (
        <Select
          label="Tag"
          options={{ "": "Any tag", ...optionsOf(tag ? [tag, ...tags] : tags) }}
          value={tag}
          onChange={(tag) => setFilter({ tag })}
        />
      )}
      <Select label="Age" options={AGES} value={since} onChange={(since) => setFilter({ since })} />
      <Select
        label="State"
        options={{ "": "Active", ...RETIRED_LABELS }}
        value={state}
        onChange={(state) => setFilter({ state })}
      />
      <Button
        icon={Pin}
        label="Pinned"
        pressed={Boolean(pinned)}
        onClick={() => setFilter({ pinned: pinned ? "" : "1" })}
      />
    </div>
  );
}

/** The most used tags of this project's notes and the global notes, sorted alphabetically. */
function useTags(): string[] {
  const own = useStatus()?.project;
  const projects = useQuery("taxonomy", { in: ["notes"] }).data?.projects ?? [];
  const tags = projects.filter(({ name }) => name === null || name === own).flatMap(({ tags }) => tags);
  const mostUsed = tags.sort((a, b) => b.count - a.count).slice(0, MOST_TAGS);
  return mostUsed.map(({ name }) => name).sort();
}
