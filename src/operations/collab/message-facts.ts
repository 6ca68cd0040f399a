import { shortId } from "../../base/ids.ts";
import { count } from "../../base/text.ts";
import type { MessageView } from "../../extras/collab/view.ts";

/** A message's fields other than its text, as short phrases for the MCP tools, the CLI and the dashboard. */
export function factsOf(message: MessageView): string[] {
  const { sealed, plan, verdict, cause, head, commits, url, file, direct, implementer } = message;
  return [
    sealed && "sealed until both are in",
    plan && `plan ${shortId(plan)}`,
    verdict,
    cause,
    head && `head ${shortId(head)}`,
    commits !== undefined && count(commits, "new commit"),
    url,
    file && `file ${file}`,
    direct && "direct, without subagents",
    implementer && `to ${implementer}`,
  ].flatMap((fact) => fact || []);
}
