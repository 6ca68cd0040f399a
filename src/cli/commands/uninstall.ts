import { z } from "zod";
import { namedClients } from "../../clients/choose.ts";
import { type Effect, hasError, type Outcome, unregisterClients } from "../../clients/outcome.ts";
import { CLIENTS } from "../../clients/table.ts";
import { defineCommand } from "../command.ts";
import { print, tell } from "../terminal.ts";
import { outcomesAsJson, printDiffs, tellOutcomes, userAgrees } from "./setup-report.ts";

export const command = defineCommand({
  name: "uninstall",
  description: "Take out what setup added to your agents. Your memories stay.",
  examples: ["uninstall", "uninstall --client cursor --yes", "uninstall --dry-run"],
  input: z.object({
    client: z.array(z.string()).optional().describe("Only these clients. By default, all."),
    yes: z.boolean().default(false).describe("Do not ask before editing the clients' files."),
    dry_run: z.boolean().default(false).describe("Show the edits as a diff, and change nothing."),
  }),

  async run({ client, yes, dry_run }, { settings, json }) {
    const clients = client?.length ? namedClients(client) : CLIENTS;
    const unregister = (effect: Effect): Outcome[] =>
      unregisterClients(clients, settings.home, process.env, effect).filter(
        ({ changes, notices, error }) => changes.length > 0 || notices.length > 0 || error,
      );
    if (!yes && !dry_run && !(await userAgrees(unregister("preview")))) return 1;

    const outcomes = unregister(dry_run ? "preview" : "apply");
    const changed = dry_run ? "`moorline uninstall` would change" : "Moorline was taken out";
    tellOutcomes(outcomes, { changed, unchanged: "nothing to take out" });
    if (outcomes.length === 0) tell("There was nothing of Moorline's to take out.");
    if (!dry_run) tell(`Your memories stay in ${settings.home}.`);
    if (json) await print(JSON.stringify({ home: settings.home, clients: outcomesAsJson(outcomes, dry_run) }));
    else if (dry_run) printDiffs(outcomes.flatMap((outcome) => outcome.changes));
    return hasError(outcomes) ? 1 : 0;
  },
});
