import { isAbsolute } from "node:path";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import type { Findings, LineFinding } from "../../knowledge/claims/instructions/finding.ts";
import type { Style } from "../operation.ts";

const QUOTED_CHARS = 160;

export function findingText(finding: LineFinding, { paint }: Style): string {
  const { path, line, status, reason, text } = finding;
  return [
    `${paint("id", `${oneLine(path)}:${line}`)} ${paint("warning", `${status.toUpperCase()}: ${reason}`)}`,
    `  > ${clip(text, QUOTED_CHARS)}`,
    `  ${paint("quiet", cause(finding))}`,
  ].join("\n");
}

function cause({ broken_by: broke }: LineFinding): string {
  return broke
    ? `Broken by ${shortId(broke.commit)} ${broke.date} ${broke.subject}`
    : "Broken by a change that is not committed";
}

export function renderFindings(result: Findings, style: Style): string {
  const { findings, files, statements } = result;
  if (files.length === 0) return "Found no instruction files, such as AGENTS.md. Name the documents to check.";
  const stale = findings.filter(({ status }) => status === "stale").length;
  const summary =
    `${count(statements, "statement")} in ${count(files.length, "file")}: ` +
    `${findings.length - stale} contradicted, ${stale} stale.`;
  const text = [...findings.map((each) => findingText(each, style)), summary].join("\n\n");
  // A runner obeys `##[command]` anywhere in a line, and a document is not to give it orders.
  return process.env.GITHUB_ACTIONS === "true"
    ? [text, ...annotations(result)].join("\n").replaceAll("##[", "## [")
    : text;
}

export function historyNotices({ without_history }: Findings): string[] {
  if (without_history === 0) return [];
  return [
    `This clone is shallow or partial, and lacks the history of ${count(without_history, "statement")}, so older faults are missed. ` +
      "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` and no filter.",
  ];
}

/** GitHub's workflow commands, which put each finding beside its line. */
function annotations(result: Findings): string[] {
  const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const inRepository = result.findings.filter(({ path }) => !isAbsolute(path));
  return [
    ...inRepository.map((finding) => {
      const { path, line, status, reason } = finding;
      const place = `file=${escaped(path, /[%:,\p{Cc}]/gu)},line=${line},title=Outdated instruction`;
      return `::${status === "stale" ? "warning" : "error"} ${place}::${escaped(`${reason}. ${cause(finding)}`, /%/g)}`;
    }),
    ...historyNotices(result).map((notice) => `::warning::${notice}`),
  ];
}
