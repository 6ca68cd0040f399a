// How the help divides the commands. A topic is a heading of `allCommands`, in lower case.
import type { Command } from "./command.ts";

/** The commands of the first screen, in the order in which a new user meets them. */
export const EVERYDAY = "setup brief view search remember list get revise forget check status doctor".split(" ");

/** No topic may share its name with a command, since `help WORD` takes either. */
export const TOPICS: Record<string, string> = {
  notes: "Save, find, correct, pin and archive what is remembered.",
  conversations: "What was said, what agents are told, and pausing.",
  codebase: "Index the code, trace a line, and catch outdated notes.",
  evidence: "Prove a note with a command, or an app against a contract.",
  relations: "Links between notes, conflicts, and dated facts.",
  sharing: "Notes for the team, and sync between your machines.",
  data: "Import, export, back up and repair.",
  projects: "Rename, merge and split projects.",
  collaboration: "Have a second agent plan or review.",
  models: "Ask, sum up and tidy with a language model, if you opt in.",
  usage: "Tokens, cost and pending work.",
  installation: "Connect agents, open the dashboard, upgrade and uninstall.",
  settings: "Change a setting, and complete commands in a shell.",
};

/** The commands of each topic. Those under any other heading are in no list but the reference. */
export function byTopic(sections: Record<string, Command[]>): Record<string, Command[]> {
  const lowered = Object.fromEntries(Object.entries(sections).map(([heading, each]) => [heading.toLowerCase(), each]));
  return Object.fromEntries(Object.keys(TOPICS).map((topic) => [topic, lowered[topic] ?? []]));
}

export function listedCommands(sections: Record<string, Command[]>): Command[] {
  return Object.values(byTopic(sections)).flat();
}
