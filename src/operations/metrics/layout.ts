// Figures, tables and bars for a terminal.
import { clip, oneLine } from "../../base/text.ts";
import type { Spend } from "../../knowledge/sessions/metrics/report-types.ts";
import type { Style } from "../operation.ts";

const EIGHTHS = " ▏▎▍▌▋▊▉";
const CELL_CHARS = 56;

/** Rounds to three significant digits: 950, 12.3k, 4.56M. */
export function compactNumber(amount: number | null): string {
  if (amount === null) return "-";
  const rounded = Number(Math.round(amount).toPrecision(3));
  const power = Math.min(Math.floor((String(rounded).length - 1) / 3), 3);
  return `${rounded / 1000 ** power}${["", "k", "M", "B"][power]}`;
}

export function money(amount: number | null): string {
  return amount === null ? "-" : `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

/** A trailing plus means that some tokens have no price, so the real cost is higher. */
export function costOf({ cost, unpriced_tokens }: Spend): string {
  return cost === null ? "unpriced" : money(cost) + (unpriced_tokens > 0 ? "+" : "");
}

export function bar(share: number, width: number): string {
  const eighths = Math.ceil(share * width * 8);
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths & 7]).trimEnd();
}

/** Lays out a table. A heading that starts with `>` makes its column right-aligned, for numbers. */
export function table(headings: string[], rows: (string | number)[][], { paint }: Style): string[] {
  const cells = [
    headings.map((heading) => heading.replace(/^>/, "")),
    ...rows.map((row) => row.map((cell) => clip(oneLine(String(cell)), CELL_CHARS))),
  ];
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => Bun.stringWidth(row[column] ?? ""))));
  return cells.map((row, index) => {
    const padded = row.map((cell, column) => {
      const gap = " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell));
      return headings[column]?.startsWith(">") ? gap + cell : cell + gap;
    });
    const line = padded.join("  ").trimEnd();
    return index === 0 ? paint("quiet", line) : line;
  });
}
