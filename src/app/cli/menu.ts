import { intro, isCancel, outro, select, text } from "@clack/prompts";
import { messageOf, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { SETTINGS } from "../../base/setting-table.ts";
import { listSettings } from "./config-file.ts";
import { runCli } from "./run.ts";
import { messages } from "./terminal.ts";

/** Asks for the rest of a command line. Resolves to undefined if the user went back. */
type Ask = () => Promise<string[] | undefined>;

const ENTRIES: { label: string; command: string; hint: string; ask?: Ask }[] = [
  { label: "Set up", command: "setup", hint: "connect your agents" },
  { label: "Brief", command: "brief", hint: "what an agent is told here" },
  { label: "Search", command: "search", hint: "notes, conversations and code", ask: askQuery },
  { label: "Review", command: "review", hint: "stale and conflicting notes" },
  { label: "Dashboard", command: "view", hint: "in your browser" },
  { label: "Settings", command: "config set", hint: "see and change them", ask: askSetting },
  { label: "Report", command: "report", hint: "tokens and cost" },
  { label: "Doctor", command: "doctor", hint: "check the installation" },
];

/** What a bare `moorline` shows on a terminal. It runs one command, and names it so that it can be typed next time. */
export async function runMenu(): Promise<number> {
  intro(`Moorline ${VERSION}`);
  try {
    for (;;) {
      const options = ENTRIES.map((entry) => ({ value: entry, label: entry.label, hint: entry.hint }));
      const entry = await select({ message: "What would you like to do?", options });
      if (isCancel(entry)) break;
      const rest = entry.ask ? await entry.ask() : [];
      if (!rest) continue;
      outro(`moorline ${entry.command}`);
      return await runCli([...entry.command.split(" "), ...(rest.length > 0 ? ["--", ...rest] : [])]);
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    messages.error(messageOf(error));
    return 1;
  }
  outro("`moorline --help` shows the commands.");
  return 0;
}

async function askQuery(): Promise<string[] | undefined> {
  const query = await text({ message: "Search for", placeholder: "nothing lists the newest entries" });
  return isCancel(query) ? undefined : [query];
}

async function askSetting(): Promise<string[] | undefined> {
  const options = listSettings().settings.map((each) => ({
    value: each,
    label: `${each.key} = ${JSON.stringify(each.value)}`,
  }));
  const setting = await select({ message: "Which setting?", options, maxItems: 12 });
  if (isCancel(setting)) return undefined;
  const { parse, expected } = SETTINGS[setting.key];
  const value = await text({
    message: setting.description,
    placeholder: expected,
    validate: (given = "") => (given.trim() && parse(given.trim()) !== undefined ? undefined : `Give ${expected}.`),
  });
  return isCancel(value) ? undefined : [setting.key, value];
}
