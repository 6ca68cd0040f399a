import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { route, setParams } from "../../core/route.ts";
import { Picker } from "../../entry/picker.tsx";
import { Button } from "../../ui/button.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Toolbar } from "../../ui/layout.tsx";
import { LinksView } from "./links-view.tsx";
import { MeaningView } from "./meaning-view.tsx";

export function Graph(): VNode {
  const { view } = route.value.params;
  const [isFinding, setFinding] = useState(false);
  // The drawing's code loads while the server finds what to draw.
  useLayoutEffect(() => void import("./drawing.ts").catch(() => {}), []);
  const focus = (id?: string): void => {
    setFinding(false);
    if (id) setParams({ id, around: id, from: undefined, to: undefined });
  };
  return (
    <>
      <Toolbar title="Graph">
        <Segments
          label="View"
          options={{ "": "Links", meaning: "Meaning" }}
          value={view}
          onChange={(view) => setParams({ view })}
        />
        <span class="fill" />
        <Button icon={Search} label="Find a note" shortcut="/" onClick={() => setFinding(true)} />
      </Toolbar>
      {view === "meaning" ? <MeaningView /> : <LinksView />}
      {isFinding && <Picker title="Find a note" onPick={focus} />}
    </>
  );
}
