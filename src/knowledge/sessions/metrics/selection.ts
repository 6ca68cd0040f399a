/** What a report covers. Null means any project or any task. */
export interface Selection {
  project: number | null;
  task: string | null;
  since: number;
}

/** Conditions on a metrics table, for the values that `valuesOf` gives. */
export const IN_SCOPE = "(?1 IS NULL OR project = ?1) AND (?2 IS NULL OR task = ?2)";
export const SELECTED = `${IN_SCOPE} AND at >= ?3`;

/** SQL groups by quarter hours, and code groups those into local days: every time zone's midnight falls on one. */
export const QUARTER_MS = 900_000;

export function valuesOf({ project, task, since }: Selection): [number | null, string | null, number] {
  return [project, task, since];
}
