import type { Wording } from "../claim.ts";
import { findCitations } from "./find.ts";
import type { Citation } from "./types.ts";

/** What the text says is in the code now. A word that could be plain prose counts only if a file goes with it. */
export function citationsOf({ text, files = [] }: Wording): Citation[] {
  return findCitations(text).filter(
    (each) => each.tense === "present" && (each.kind !== "symbol" || each.marking !== "weak" || each.path || files[0]),
  );
}

/** The `cited` of a claim that is made from this citation. */
export function nameOf(citation: Citation): string {
  if (citation.kind === "path") return citation.path;
  if (citation.kind === "version") return `${citation.name} ${citation.version}`;
  const { name, owner } = citation;
  return owner && !name.includes(".") ? `${owner}.${name}` : name;
}
