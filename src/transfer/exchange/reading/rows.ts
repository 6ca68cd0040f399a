import { derivedId } from "../../../base/ids.ts";
import type { EntryRecord } from "../import-record.ts";
import type { Fields } from "./fields.ts";
import { mirror } from "./mirror.ts";

/** Mirrors a row with a numeric id. Each machine counts from one, so the row's time is part of our id. */
export function mirrorRow(table: string, row: Fields, copy: Parameters<typeof mirror>[1]): EntryRecord[] {
  return mirror(idOfRow(table, row), { ...originOf(table, row), ...copy });
}

export function idOfRow(table: string, row: Fields): string {
  const { source, created_at } = originOf(table, row);
  return derivedId(source, created_at);
}

function originOf(table: string, row: Fields): { source: string; created_at: number | undefined } {
  return {
    source: `${table}/${row.text("id") ?? derivedId(row.values)}`,
    created_at: row.time("created_at", "created_at_epoch", "started_at"),
  };
}
