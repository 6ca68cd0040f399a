import { z } from "zod";
import { SETTINGS, type SettingKey } from "../../../base/setting-table.ts";
import { homeFolder } from "../../../base/settings.ts";
import { oneLine } from "../../../base/text.ts";
import { type Command, defineCommand } from "../command.ts";
import { changeSetting, homeHere, listSettings, requireKey, type ShownSetting, showSetting } from "../config-file.ts";
import { FOR_PERSON, messages, print } from "../terminal.ts";

const { paint } = FOR_PERSON;
const VALUE_COLUMN = 24;

const input = z.object({
  key: z.string().meta({ description: "A key from `config list`.", examples: Object.keys(SETTINGS) }),
  project: z.string().min(1).optional().describe("The value for this project alone, which a few keys can have."),
});

const get = defineCommand({
  name: "config get",
  description: "Print the value that a setting has here.",
  examples: ["config get mode", "config get recency_days --project api --json"],
  positionals: ["key"],
  input,
  async run({ key, project }, { json }) {
    const setting = showSetting(requireKey(key, project), project);
    await print(json ? JSON.stringify(setting) : oneLine(String(setting.value)));
    if (setting.problem) messages.info(setting.problem);
    return setting.problem ? 1 : 0;
  },
});

const set = defineCommand({
  name: "config set",
  description: "Check a value and write it to config.toml, keeping the file's comments.",
  examples: ["config set brief_tokens 500", "config set metrics false", "config set recency_days 30 --project api"],
  positionals: ["key", "value"],
  input: input.extend({ value: z.string().describe("The new value.") }),
  run: ({ key, value, project }, { json }) => change(requireKey(key, project), value, project, json),
});

const unset = defineCommand({
  name: "config unset",
  description: "Take a setting out of config.toml, so that its default holds again.",
  examples: ["config unset brief_tokens"],
  positionals: ["key"],
  input,
  run: ({ key, project }, { json }) => change(requireKey(key, project), undefined, project, json),
});

const list = defineCommand({
  name: "config list",
  description: "List every setting, with its value and where that comes from.",
  examples: ["config list", "config list --json"],
  input: input.pick({ project: true }),
  async run({ project }, { json }) {
    const listed = listSettings(project);
    const width = Math.max(...listed.settings.map(({ key }) => key.length));
    const lines = listed.settings.map(({ key, value, source, variable }) => {
      const line = `${paint("id", key.padEnd(width))}  ${oneLine(String(value)).padEnd(VALUE_COLUMN)}`;
      return source === "default"
        ? line.trimEnd()
        : `${line}  ${paint("quiet", source === "file" ? "config.toml" : variable)}`;
    });
    await print(json ? JSON.stringify(listed) : lines.join("\n"));
    for (const { problem } of listed.settings) if (problem) messages.info(problem);
  },
});

export const CONFIG_COMMANDS: Command[] = [list, get, set, unset];

async function change(
  key: SettingKey,
  value: string | undefined,
  project: string | undefined,
  json: boolean,
): Promise<void> {
  changeSetting(key, value, project);
  const setting = showSetting(key, project, {});
  await print(json ? JSON.stringify(setting) : describeChange(setting));
  const { source, variable } = showSetting(key, project);
  if (homeHere() !== homeFolder()) messages.info(`That holds for the folders routed to ${homeHere()}.`);
  if (source === "environment") messages.info(`${variable} is set here, and overrides the file.`);
}

function describeChange({ key, value, source }: ShownSetting): string {
  return `${paint("id", key)} is ${oneLine(JSON.stringify(value))}${source === "default" ? ", its default" : ""}.`;
}
