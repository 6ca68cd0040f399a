import type { Sandbox } from "../support/sandbox.ts";

/** Stores the texts, oldest first, and gives their ids. */
export async function storeNotes(box: Sandbox, notes: (string | object)[]) {
  const ids = notes.map((_, index) => `${index + 1}`.padStart(4, "0").padEnd(24, "a"));
  const lines = notes.map((note, index) => ({
    id: ids[index],
    created_at: Date.UTC(2026, 0, index + 1),
    ...(typeof note === "string" ? { text: note } : note),
  }));
  await box.importLines(lines);
  return ids;
}
