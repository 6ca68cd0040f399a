/** No reply holds more facts than this. */
export const MAX_FACTS = 50;

export interface Fact {
  seq: number;
  id: string;
  project: number;
  subject: string;
  subject_type: string | null;
  predicate: string;
  object: string;
  object_type: string | null;
  /** From 0 to 1. */
  confidence: number;
  /** Null if unknown. */
  valid_from: number | null;
  /** The first moment at which it no longer held, or null while it is open. */
  valid_to: number | null;
  /** The `seq` of the entry that supports it. */
  entry: number | null;
  author: string | null;
  created_at: number;
  updated_at: number;
}

export const FACT_COLUMNS = `seq, id, project, subject, subject_type, predicate, object, object_type, confidence,
  valid_from, valid_to, entry, author, created_at, updated_at`;

export function sentenceOf({ subject, predicate, object }: Pick<Fact, "subject" | "predicate" | "object">): string {
  return `${subject} ${predicate.replaceAll("_", " ")} ${object}`;
}
