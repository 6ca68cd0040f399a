import { clip } from "../../../../base/text.ts";
import type { Node } from "./drawing.ts";

const MOST_LABELS = 24;
const LABEL_CHARS = 30;
/** In pixels on the screen: the text, its distance from the node, and the room that each label keeps to itself. */
const SIZE = { font: 11, drop: 17, width: 185, height: 34 };

/** Labels the first nodes that are in sight and have room, so that zooming in shows others. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  scale: number,
  nodes: Node[],
  colours: Record<string, string>,
): void {
  const toScreen = context.getTransform();
  const { width, height } = context.canvas;
  const taken: { x: number; y: number }[] = [];
  context.save();
  Object.assign(context, { font: `${SIZE.font / scale}px ${colours.font}`, textAlign: "center", lineJoin: "round" });
  Object.assign(context, { fillStyle: colours.text, strokeStyle: colours.surface, lineWidth: 4 / scale });
  for (const { label, x = 0, y = 0 } of nodes) {
    if (taken.length === MOST_LABELS) break;
    const onScreen = toScreen.transformPoint({ x, y });
    const margin = (SIZE.width / 2) * devicePixelRatio;
    if (onScreen.x < margin || onScreen.x > width - margin || onScreen.y < 0 || onScreen.y > height) continue;
    if (
      taken.some((other) => Math.abs(other.x - x) * scale < SIZE.width && Math.abs(other.y - y) * scale < SIZE.height)
    )
      continue;
    taken.push({ x, y });
    context.strokeText(clip(label, LABEL_CHARS), x, y + SIZE.drop / scale);
    context.fillText(clip(label, LABEL_CHARS), x, y + SIZE.drop / scale);
  }
  context.restore();
}
