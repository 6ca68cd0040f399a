import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { clip, oneLine, printable } from "../../base/text.ts";
import { localDay, localMinuteWithZone } from "../../base/time.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { renderAuthorship } from "../code/authorship-wording.ts";
import { flag } from "../inputs.ts";
import { defineOperation, ONLY_READS, type Style } from "../operation.ts";
import { headline, recalled, viewOf } from "../view.ts";
import { historyOf, renderRevisions } from "./history.ts";
import type { Provenance } from "./provenance.ts";

const SHOWN_CLAIMS = 20;
/** A file with such a name is asked for as `./NAME`. */
const ENTRY_ID = /^\[?[\da-f]*\]?$/i;

export const why = defineOperation({
  name: "why",
  description:
    "Trace a file or a line to the conversation that wrote it. For an entry, show who wrote it and what changed since.",
  examples: ["why src/tax.ts:40", "why src/tax.ts", "why 3fa9c2", "why 3fa9c2 --diff"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({
    id: z
      .string()
      .min(1)
      .max(4096)
      .describe("An entry's id or the start of it, or PATH, PATH:LINE or PATH:FIRST-LAST."),
    diff: flag("For an entry: also how the code behind each failed claim has changed."),
  }),
  tool: {
    set: "maintenance",
    annotations: ONLY_READS,
    description: "An entry's origin, and what changed in its code.",
    fields: { id: "" },
  },
  async run({ id, diff }, context) {
    if (!ENTRY_ID.test(id.trim())) return (await import("../code/authorship.ts")).authorshipOf(id, context);
    const entry = requireEntry(context.store, id);
    const { provenanceOf } = await import("./provenance.ts");
    const { verdict, ...provenance } = await provenanceOf(entry, context, diff);
    return { ...viewOf(entry, context, verdict), ...provenance, revisions: historyOf(entry, context) };
  },
  render(result, style) {
    if ("exchanges" in result) return renderAuthorship(result, style);
    const { author, speaker, created_at, session, source, anchor, claims, commits_since, revisions } = result;
    const origin = [
      `Written ${localMinuteWithZone(created_at)}${prefixed(" by ", speaker ?? author)}${branchAndCommit(result)}.`,
      session && `In conversation ${session}.`,
      source && `Source: ${source}.`,
      anchor &&
        claims.length > 0 &&
        `Its claims were recorded ${localMinuteWithZone(anchor.at)}${branchAndCommit(anchor)}.`,
    ];
    const sections = [
      `${headline(result, style)}\n  ${clip(oneLine(result.text), 400)}`,
      origin.flatMap((line) => (line ? oneLine(line) : [])).join("\n"),
      section("Claims", claimLines(claims, style), style),
      section("Its command", result.verify ? [`$ ${result.verify}`, ...(result.output?.split("\n") ?? [])] : [], style),
      section(
        "Commits since, on what it cites",
        commits_since.map(({ commit, committed_at, author, subject }) =>
          clip(oneLine(`${shortId(commit)} ${localDay(committed_at)} ${author}: ${subject}`), 160),
        ),
        style,
      ),
      ...(result.changes ?? []).map(({ path, symbol, lines, left_out }) => {
        const more = left_out > 0 ? [`and ${left_out} more`] : [];
        return section(oneLine(symbol ? `${symbol} in ${path}` : path), [...lines.map(printable), ...more], style);
      }),
      revisions.length > 0 && `${style.paint("strong", "Revisions")}\n${renderRevisions(revisions, style)}`,
    ];
    return recalled(sections.filter(Boolean).join("\n\n"), style);
  },
});

function claimLines(claims: Provenance["claims"], { paint }: Style): string[] {
  const lines = claims
    .toSorted((a, b) => Number(a.status === "fresh") - Number(b.status === "fresh"))
    .slice(0, SHOWN_CLAIMS)
    .map(
      ({ cited, status, reason }) =>
        `${paint(status === "fresh" ? "quiet" : "warning", status.padEnd(12))} ${oneLine(reason ?? cited)}`,
    );
  return claims.length > lines.length ? [...lines, `and ${claims.length - lines.length} more`] : lines;
}

function section(title: string, lines: string[], { paint }: Style): string {
  return lines.length > 0 ? [paint("strong", title), ...lines].join("\n  ") : "";
}

function branchAndCommit({ branch, commit }: { branch: string | null; commit: string | null }): string {
  return prefixed(" on ", branch) + prefixed(" at ", commit && shortId(commit));
}

function prefixed(lead: string, value: string | null): string {
  return value ? lead + value : "";
}
