import ForceGraph from "force-graph";
import type { LinkView } from "../../../../../operations/graph/link-view.ts";
import type { Dot } from "../../../../../operations/graph/pictures.ts";
import { token } from "../../core/theme.ts";
import { KIND_LABELS } from "../../entry/labels.ts";
import { drawLabels } from "./labels.ts";

/** What to draw. Dots with coordinates keep them, and dots without are laid out by their links. */
export interface Scene {
  dots: (Dot & { x?: number; y?: number })[];
  links: LinkView[];
}

export interface Emphasis {
  chosen?: string;
  /** The ids along a path, in order. */
  path?: string[];
}

export interface Node extends Dot {
  x?: number;
  y?: number;
  vx?: number;
  vy?: number;
}

type Edge = LinkView & { source: string | Node; target: string | Node };

const GRAVITY = 0.07;
const WARM_UP_TICKS = 90;
/** The side of the square to which given coordinates are scaled. */
const PLANE = 1000;
const FIT = { padding: 50, zoom: 3 };

/** The canvas of the Links view and the Meaning view. */
export class Drawing {
  readonly #graph: ForceGraph<Node, Edge>;
  readonly #resizing: ResizeObserver;
  #colours: Record<string, string> = {};
  #emphasis: Emphasis = {};
  /** The ids of the highlighted nodes. While it is set, all other nodes are dimmed. */
  #highlighted: Set<string> | undefined;

  constructor(element: HTMLElement, onChoose: (id?: string) => void) {
    this.#graph = new ForceGraph<Node, Edge>(element)
      .width(element.clientWidth)
      .height(element.clientHeight)
      .nodeLabel(({ label }) => Object.assign(document.createElement("span"), { textContent: label }))
      .nodeCanvasObject((node, context, scale) => this.#drawNode(node, context, scale))
      .linkColor((edge) => this.#colourOf(edge))
      .linkWidth((edge) => (this.#isHighlighted(edge) ? 2 : edge.automatic ? 0.8 : 1.4))
      .linkDirectionalArrowLength(({ type }) => (type === "related" ? 0 : 4))
      .linkDirectionalArrowRelPos(0.7)
      // A link cannot be chosen, so it need not be drawn a second time for the pointer.
      .linkPointerAreaPaint(() => {})
      .onNodeClick(({ id }) => onChoose(id))
      .onBackgroundClick(() => onChoose(undefined))
      .onRenderFramePost((context, scale) => drawLabels(context, scale, this.#labelled(), this.#colours))
      .d3AlphaDecay(0.04)
      .d3Force("gravity", (alpha) => this.#pullTogether(alpha));
    this.#resizing = new ResizeObserver(() => this.#graph.width(element.clientWidth).height(element.clientHeight));
    this.#resizing.observe(element);
  }

  show({ dots, links }: Scene): void {
    const before = new Map(this.#graph.graphData().nodes.map((node) => [node.id, node]));
    const isPlaced = dots[0]?.x !== undefined;
    // A live update that adds a note or two leaves the rest where they are.
    const isSamePicture =
      !isPlaced && dots.filter(({ id }) => before.has(id)).length > 0.9 * Math.max(dots.length, before.size);
    const nodes = isPlaced
      ? stretched(dots)
      : dots.map((dot) => ({ ...(isSamePicture && before.get(dot.id)), ...dot }));
    this.#graph
      .enableNodeDrag(!isPlaced)
      .warmupTicks(isPlaced ? 0 : WARM_UP_TICKS)
      .cooldownTicks(0)
      .onEngineStop(() => {
        if (!isSamePicture) this.fit();
        // From now on the forces run only while a node is dragged.
        this.#graph.onEngineStop(() => {}).cooldownTicks(WARM_UP_TICKS);
      })
      .graphData({ nodes, links: links.map((link) => ({ ...link, source: link.from, target: link.to })) });
  }

  /** Highlights the chosen node or path, and reloads the colours from the current theme. */
  emphasise(emphasis: Emphasis): void {
    const { chosen, path } = emphasis;
    const { nodes, links } = this.#graph.graphData();
    const near = links.flatMap(({ from, to }) => (from === chosen || to === chosen ? [from, to] : []));
    const isVisible = chosen !== undefined && links.length > 0 && nodes.some(({ id }) => id === chosen);
    const names = [
      "text",
      "muted",
      "line",
      "edge",
      "accent",
      "bad",
      "surface",
      "font",
      ...Object.keys(KIND_LABELS).map((kind) => `kind-${kind}`),
    ];
    this.#emphasis = emphasis;
    this.#highlighted = path?.length ? new Set(path) : isVisible ? new Set([chosen, ...near]) : undefined;
    this.#colours = Object.fromEntries(names.map((name) => [name, token(name)]));
    // Setting an accessor is how the library is told to draw again.
    this.#graph.linkColor(this.#graph.linkColor());
  }

  fit(): void {
    this.#graph.zoomToFit(0, FIT.padding);
    if (this.#graph.zoom() > FIT.zoom) this.#graph.zoom(FIT.zoom);
  }

  zoomBy(factor: number): void {
    this.#graph.zoom(this.#graph.zoom() * factor, 150);
  }

  destroy(): void {
    this.#resizing.disconnect();
    this.#graph._destructor();
  }

  #isHighlighted({ from, to }: Edge): boolean {
    const { chosen, path } = this.#emphasis;
    if (!path?.length) return from === chosen || to === chosen;
    return path.includes(from) && path.includes(to) && Math.abs(path.indexOf(from) - path.indexOf(to)) === 1;
  }

  #colourOf(edge: Edge): string {
    const plain = edge.type === "contradicts" ? "bad" : edge.automatic ? "edge" : "muted";
    return this.#colours[this.#isHighlighted(edge) ? "accent" : this.#highlighted ? "line" : plain] ?? "";
  }

  #drawNode(
    { id, kind, state, importance, x = 0, y = 0 }: Node,
    context: CanvasRenderingContext2D,
    scale: number,
  ): void {
    const radius = ((2 + 0.8 * importance) * Math.min(Math.max(scale, 0.7), 1.2)) / scale;
    const circle = (size: number): Path2D => {
      const path = new Path2D();
      path.arc(x, y, size, 0, 2 * Math.PI);
      return path;
    };
    const colour = this.#colours[`kind-${kind}`] ?? "";
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.5 / scale });
    context.globalAlpha = !this.#highlighted || this.#highlighted.has(id) ? 1 : 0.25;
    if (state === "active") context.fill(circle(radius));
    else context.stroke(circle(radius));
    if (id === this.#emphasis.chosen) context.stroke(circle(radius + 3.5 / scale));
    context.globalAlpha = 1;
  }

  /** The nodes that may get a label: the chosen one first, then by importance. */
  #labelled(): Node[] {
    const weightOf = ({ id, importance }: Node): number => (id === this.#emphasis.chosen ? 10 : importance);
    const nodes = this.#graph.graphData().nodes.filter(({ id }) => !this.#highlighted || this.#highlighted.has(id));
    return nodes.sort((a, b) => weightOf(b) - weightOf(a));
  }

  /**
   * Pulls nodes towards the centre, or notes without links would drift out of sight. The pull is weaker along x, since
   * screens are wide.
   */
  #pullTogether(alpha: number): void {
    for (const node of this.#graph.graphData().nodes) {
      node.vx = (node.vx ?? 0) - (node.x ?? 0) * alpha * GRAVITY * 0.7;
      node.vy = (node.vy ?? 0) - (node.y ?? 0) * alpha * GRAVITY;
    }
  }
}

function stretched(dots: Scene["dots"]): (Node & { fx: number; fy: number })[] {
  const spanOf = (values: number[]): number => Math.max(...values) - Math.min(...values);
  const factor = PLANE / Math.max(spanOf(dots.map(({ x = 0 }) => x)), spanOf(dots.map(({ y = 0 }) => y)), 1);
  return dots.map(({ x = 0, y = 0, ...dot }) => ({
    ...dot,
    x: x * factor,
    y: y * factor,
    fx: x * factor,
    fy: y * factor,
  }));
}
