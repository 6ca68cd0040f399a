import { clip } from "../../../../../base/text.ts";
import type { Node } from "./drawing.ts";

const MOST_LABELS = 24;
const LABEL_CHARS = 28;
/** A label's font size and its distance below the node, in screen pixels. */
const SIZE = { font: 11, drop: 17 };
/** How far from a label's middle another label, or a dot, has to be. */
const ROOM = { label: { x: 185, y: 34 }, dot: { x: 85, y: 10 } };

type Point = Pick<Node, "x" | "y">;

/**
 * Labels the first nodes that are in sight and have room, so that zooming in shows others.
 * Only the first node's label may cover other dots.
 */
export function drawLabels(
  context: CanvasRenderingContext2D,
  scale: number,
  nodes: Node[],
  colours: Record<string, string>,
): void {
  const toScreen = context.getTransform();
  const { width, height } = context.canvas;
  const margin = ROOM.dot.x * devicePixelRatio;
  const taken: Point[] = [];
  context.save();
  Object.assign(context, {
    font: `${SIZE.font / scale}px ${colours.font}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(context, {
    fillStyle: colours.text,
    strokeStyle: colours.surface,
    lineWidth: 4 / scale,
    lineJoin: "round",
  });
  for (const node of nodes) {
    if (taken.length === MOST_LABELS) break;
    const x = node.x ?? 0;
    const y = (node.y ?? 0) + SIZE.drop / scale;
    const onScreen = toScreen.transformPoint({ x, y });
    if (onScreen.x < margin || onScreen.x > width - margin || onScreen.y < 0 || onScreen.y > height) continue;
    const meets = (others: Point[], room: typeof ROOM.dot): boolean =>
      others.some(
        (other) => Math.abs((other.x ?? 0) - x) * scale < room.x && Math.abs((other.y ?? 0) - y) * scale < room.y,
      );
    if (meets(taken, ROOM.label) || (node !== nodes[0] && meets(nodes, ROOM.dot))) continue;
    taken.push({ x, y });
    const text = clip(node.label.replaceAll("`", ""), LABEL_CHARS);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
  context.restore();
}
