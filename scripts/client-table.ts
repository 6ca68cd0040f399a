// The table of what works in which client. It follows from the profiles, and from the samples that the tests use.
import type { EventName } from "../src/agents/hooks/events.ts";
import { AGENTS } from "../src/agents/registry.ts";
import { sampleOf } from "../tests/agents/sample.ts";

const EVENTS: Record<string, EventName> = {
  Brief: "start",
  "Subagent's brief": "subagent-start",
  "With a prompt": "prompt",
  "After a failure": "failure",
  "At an edit": "edit",
  "Live recording": "turn-end",
};

export async function clientTable(): Promise<[heading: string[], rows: string[][]]> {
  const rows = AGENTS.map(async ({ name, title, server, history }) => {
    const { hooks, lacks, real = [], runElsewhere } = await sampleOf(name);
    const events = Object.values(EVENTS).map((event) => hooks?.payload(event, { id: "", cwd: "", file: "" }));
    const has = [server, ...events, history, history && !lacks?.includes("tokens")];
    const versions = runElsewhere ?? real.map(({ version }) => version).join(", ");
    return [title, `\`${name}\``, ...has.map((part) => (part ? "yes" : "")), versions || "not run"];
  });
  return [
    ["Client", "Name", "Tools", ...Object.keys(EVENTS), "Backfill", "Tokens", "Run in the tests"],
    await Promise.all(rows),
  ];
}
