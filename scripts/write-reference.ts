// Usage: bun run docs
// Writes the parts of the manual that follow from the definitions. A test fails when they are out of date.
import { join } from "node:path";
import type { Command } from "../src/app/cli/command.ts";
import { examplesOf, meaningOf } from "../src/app/cli/help.ts";
import { type Parameter, parametersOf } from "../src/app/cli/parameters.ts";
import { allCommands } from "../src/app/cli/run.ts";
import { PER_PROJECT } from "../src/base/config-keys.ts";
import { SETTINGS, type SettingKey } from "../src/base/setting-table.ts";
import { OPERATIONS } from "../src/operations/all.ts";
import { toolName } from "../src/operations/operation.ts";
import { clientTable } from "./client-table.ts";

const GENERATED = "<!-- Written by `bun run docs`. Edit the definitions, not this page. -->";

const code = (text: unknown): string => `\`${text}\``;

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("\n");
}

function usageOf(command: Command): string {
  const positionals = parametersOf(command)
    .filter(({ isPositional }) => isPositional)
    .map(({ label, isRequired }) => (isRequired ? label : `[${label}]`));
  return ["moorline", command.name, ...positionals, "[flags]"].join(" ");
}

function spellingOf({ label, isPositional, type, fallback }: Parameter): string {
  if (type === "boolean") return fallback === true ? label.replace("--", "--no-") : label;
  return isPositional ? label : `${label} ${type === "string" ? label.slice(2).toUpperCase() : "N"}`;
}

function commandSection(command: Command): string[] {
  const parameters = parametersOf(command)
    .filter(({ label }) => label !== "--project")
    .map((parameter) => [code(spellingOf(parameter)), meaningOf(parameter)]);
  return [
    `### ${command.name}`,
    `${code(usageOf(command))}: ${command.description}`,
    ...(parameters.length > 0 ? [table(["Argument", "Meaning"], parameters)] : []),
    ["```sh", ...examplesOf(command), "```"].join("\n"),
  ];
}

async function reference(): Promise<string[]> {
  const destructive = Object.values(OPERATIONS)
    .flat()
    .flatMap(({ name, tool }) => (tool?.annotations.destructiveHint ? `\`${toolName(name)}\`` : []))
    .join(", ");
  const tools = Object.values(OPERATIONS)
    .flat()
    .flatMap(({ name, tool }) =>
      tool
        ? [
            [
              code(toolName(name)),
              tool.set ?? "default",
              [...Object.keys(tool.fields), ...(tool.unlisted ?? [])].map(code).join(", "),
              tool.description,
            ],
          ]
        : [],
    );
  return [
    "# Reference",
    GENERATED,
    "Commands act on the project of the current folder, or on `--project NAME` (a name or a path). With `--json` they " +
      "print one JSON document. Messages go to stderr. The exit status is 0 for success, 1 for a failure and 2 for a " +
      "wrong call; `hook` always exits 0.",
    "## MCP tools",
    "A tool does what the command of the same name does, and answers in compact text. Each also takes `project`, a " +
      "path, for clients that were started elsewhere. `serve --tools SET` adds a set to the default tools.",
    `These are declared destructive, since they change or take away, so a client may ask first: ${destructive}. ` +
      "`remember` is not, although `key` and `supersedes` retire an older note. A call that fails gives `isError`, " +
      "and an unknown tool the protocol error -32602. JSON-RPC batches are accepted.",
    table(["Tool", "Set", "Inputs", "Purpose"], tools),
    ...Object.entries(await allCommands()).flatMap(([heading, commands]) => [
      `## ${heading}`,
      ...commands.flatMap(commandSection),
    ]),
  ];
}

function settings(): string[] {
  const rows = (Object.keys(SETTINGS) as SettingKey[]).map((key) => {
    const { fallback, expected, description } = SETTINGS[key];
    return [code(key), code(Array.isArray(fallback) ? "[]" : fallback), expected, description];
  });
  return [
    "# Settings",
    GENERATED,
    "`MOORLINE_HOME` (by default `~/.moorline`) holds the store and `config.toml`. Each key below can stand in that " +
      "file, or be set with `moorline config set KEY VALUE`. The variable `MOORLINE_` plus the key in capitals wins " +
      "over the file; for `hub` it is `HF_ENDPOINT`. Codex filters the environment of servers and hooks, so put " +
      "whatever must hold there in the file.",
    table(["Key", "Default", "Values", "Meaning"], rows),
    "## For one project",
    `A table named after a project can set ${PER_PROJECT.map(code).join(", ")}:`,
    "```toml\n[projects.billing]\nrecency_days = 30\n\n[projects.diary]\ndisable = true\n```",
    "With `disable = true`, hooks neither record nor inject in that project, and a backfill " +
      "leaves its conversations out. A folder that has no project yet goes by its own name. A table that is named " +
      'by a path, such as `[projects."~/personal"]`, switches off that folder and those below it, and sets nothing ' +
      "else. The commands and MCP " +
      "tools still work there. A project cannot be switched on against a `disable = true` for all.",
    "## Other tables",
    "`[homes]` gives [folders a store of their own](homes.md), `[providers.NAME]` declares a " +
      "[language model](language-models.md), and `[approvals]` lists [commands that may run in CI](evidence.md#approvals).",
    "## Mistakes",
    "TOML gives a line to the last `[table]` above it, so settings for every project go at the top of the file. " +
      "Every command reports a key that is unknown or in the wrong table, and a `[projects.NAME]` that matches no " +
      "project, with the nearest real name. A misspelt or misplaced `disable` or `mode` is obeyed until it is " +
      "mended: for one project if it is a `disable` in that project's table, and otherwise for all. A name in " +
      "`ranking_off` that is no [stage](search.md#ranking) is reported too, and searches ignore it.",
  ];
}

export async function generatedPages(): Promise<Record<string, string>> {
  const page = (blocks: string[]): string => `${blocks.join("\n\n")}\n`;
  const docs = join(import.meta.dir, "../docs");
  const clients = await Bun.file(join(docs, "clients.md")).text();
  const features = table(...(await clientTable()));
  return {
    [join(docs, "reference.md")]: page(await reference()),
    [join(docs, "settings.md")]: page(settings()),
    [join(docs, "clients.md")]: clients.replace(/(?<=`bun run docs`\. -->\n\n)(?:\|.*\n)+/, () => `${features}\n`),
  };
}

if (import.meta.main) for (const [path, text] of Object.entries(await generatedPages())) await Bun.write(path, text);
