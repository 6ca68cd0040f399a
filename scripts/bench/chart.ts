// Usage: bun scripts/bench/chart.ts
// Draws docs/peers.svg from the table under "Beside the peers" in docs/benchmarks.md, where the figures stand.
import { join } from "node:path";

const DOCS = join(import.meta.dir, "../../docs");
const PANELS = ["Recall@10", "Search, ms", "Start, ms", "Memory with 8 clients, MB"];
const NAMES_WIDTH = 120;
const PANEL_WIDTH = 190;
const BAR_WIDTH = 125;
const ROW_HEIGHT = 26;
const TOP = 40;
const OURS = "#0f766e";
const THEIRS = "#a8b1bb";

const section = (await Bun.file(join(DOCS, "benchmarks.md")).text()).split(/^## Beside the peers$/m)[1] ?? "";
const [heading = [], , ...rows] = (section.match(/(?:^\|.*\n)+/m)?.[0] ?? "")
  .trim()
  .split("\n")
  .map((line) => line.split(/ *\| */).slice(1, -1));
const names = heading.slice(1);

const label = (x: number, y: number, text: string, weight = 400): string =>
  `<text x="${x}" y="${y}" font-weight="${weight}">${Bun.escapeHTML(text)}</text>`;

function panel(title: string, place: number): string[] {
  const cells = rows.find(([measure]) => measure === title)?.slice(1);
  if (!cells) throw new Error(`The table has no row "${title}".`);
  // A timing is given as "p50 / p95".
  const shown = cells.map((cell) => cell.split(" / ")[0] ?? "");
  const values = shown.map((text) => Number(text.replaceAll(",", "")));
  const left = NAMES_WIDTH + place * PANEL_WIDTH;
  const bars = values.flatMap((value, row) => {
    const width = Math.max(Math.round((BAR_WIDTH * value) / Math.max(...values)), 1);
    const top = TOP + row * ROW_HEIGHT;
    return [
      `<rect x="${left}" y="${top}" width="${width}" height="16" rx="2" fill="${row === 0 ? OURS : THEIRS}"/>`,
      label(left + width + 6, top + 13, shown[row] ?? ""),
    ];
  });
  return [label(left, TOP - 14, title, 600), ...bars];
}

const width = NAMES_WIDTH + PANELS.length * PANEL_WIDTH;
const height = TOP + names.length * ROW_HEIGHT + 6;
const picture = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13">`,
  "<title>Moorline beside its peers</title>",
  `<rect width="${width}" height="${height}" rx="6" fill="#fff"/>`,
  ...names.map((name, row) => label(12, TOP + row * ROW_HEIGHT + 13, name)),
  ...PANELS.flatMap(panel),
  "</svg>",
];
await Bun.write(join(DOCS, "peers.svg"), `${picture.join("\n")}\n`);
