import { derivedId } from "../../../base/ids.ts";
import type { EntryRecord } from "../import-record.ts";
import type { Fields } from "./fields.ts";
import { mirror } from "./mirror.ts";

/** Mirrors a row with a numeric id. Each machine counts from one, so the row's time is part of our id. */
export function mirrorRow(table: string, row: Fields, copy: Parameters<typeof mirror>[1]): EntryRecord[] {
  const { id, ...origin } = originOf(table, row);
  return mirror(id, { ...origin, ...copy });
}

export function idOfRow(table: string, row: Fields): string {
  return originOf(table, row).id;
}

function originOf(table: string, row: Fields): { id: string; source: string; created_at: number | undefined } {
  const source = `${table}/${row.text("id") ?? derivedId(row.values)}`;
  const created_at = row.time("created_at", "created_at_epoch", "started_at");
  return { id: derivedId(source, created_at), source, created_at };
}
