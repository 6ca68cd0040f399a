import { matchFailures } from "./fixes/match.ts";
import { fixesAmong } from "./fixes.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";

/** As `recallFixes`, for a command that has just failed. If none failed in this way before, a quote of the error will do. */
export async function recallForFailure(
  request: Omit<PromptRequest, "prompt">,
  command: string,
  text: string,
): Promise<Recalled[]> {
  const { store, project, except } = request;
  const matches = project ? matchFailures(store, project, { command, text }) : [];
  const fixes = fixesAmong(matches, request);
  const isTold = fixes.length > 0 || matches.some(({ entry }) => except.includes(entry.seq));
  return isTold ? fixes : (await import("./quoted-errors.ts")).recallQuoted(request, text);
}
