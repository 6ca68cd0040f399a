// How reports and the dashboard name the agents. The dashboard's page calls these as macros, while it is being built,
// since profiles cannot run in a browser.
import { listed } from "../base/text.ts";
import type { History } from "./profile.ts";
import { agentsWith } from "./registry.ts";

/** The agents whose conversations are recorded. */
export function recordedAgents(): { name: string; title: string; colour: History["colour"] }[] {
  return agentsWith("history").map(({ name, title, history }) => ({ name, title, colour: history.colour }));
}

/** The titles of the agents that count their own cost, as a phrase. */
export function costReporters(): string {
  const titles = agentsWith("history").flatMap(({ title, history }) => (history.statesCost ? title : []));
  return listed(titles, "and");
}
