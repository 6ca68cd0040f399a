import { Maximize, Minus, Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { setParams } from "../../core/route.ts";
import { theme } from "../../core/theme.ts";
import { KindMark } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import type { Drawing, Emphasis, Scene } from "./drawing.ts";

interface Props {
  scene: Scene;
  emphasis: Emphasis;
  caption: string;
}

export function Canvas({ scene, emphasis, caption }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Drawing>();
  useEffect(() => {
    // The graph library is most of the page's code, so it is loaded only here.
    const made = import("./drawing.ts").then(
      ({ Drawing }) => element.current && new Drawing(element.current, (id) => setParams({ id })),
    );
    void made.then((ready) => ready && setDrawing(ready));
    return () => void made.then((ready) => ready?.destroy());
  }, []);
  // Compare scenes by content, because each refresh makes a new object even if nothing changed.
  const content = JSON.stringify(scene);
  useEffect(() => drawing?.show(scene), [drawing, content]);
  useEffect(() => drawing?.emphasise(emphasis), [drawing, content, JSON.stringify(emphasis), theme.value]);
  return (
    <figure class="canvas">
      <div ref={element} />
      <div class="zoom">
        <Button look="icon" icon={Plus} label="Zoom in" shortcut="=" onClick={() => drawing?.zoomBy(1.5)} />
        <Button look="icon" icon={Minus} label="Zoom out" shortcut="-" onClick={() => drawing?.zoomBy(1 / 1.5)} />
        <Button look="icon" icon={Maximize} label="Fit to the window" shortcut="f" onClick={() => drawing?.fit()} />
      </div>
      <figcaption class="headline">
        {[...new Set(scene.dots.map(({ kind }) => kind))].sort().map((kind) => (
          <KindMark key={kind} kind={kind} />
        ))}
        <span class="fill" />
        <span class="muted">{caption}</span>
      </figcaption>
    </figure>
  );
}
