import type { Command } from "../command.ts";
import { listedCommands } from "../topics.ts";
import { completionsCommand } from "./completions.ts";
import { CONFIG_COMMANDS } from "./config.ts";
import { command as doctor } from "./doctor.ts";
import { LAUNCHERS } from "./launch.ts";
import { LLM_COMMANDS } from "./llm.ts";
import { command as parser } from "./parser.ts";
import { command as selfTest } from "./self-test.ts";
import { command as serve } from "./serve.ts";
import { command as setup } from "./setup.ts";
import { command as uninstall } from "./uninstall.ts";
import { command as upgrade } from "./upgrade.ts";
import { command as view } from "./view.ts";
import { command as worker } from "./worker.ts";
import { command as writeRules } from "./write-rules.ts";

/** Adds the commands that are not defined as operations. Both the argument and the result are keyed by help heading. */
export function withOtherCommands(operations: Record<string, Command[]>): Record<string, Command[]> {
  const completions = completionsCommand(() => listedCommands(all));
  const { Internal: adapters = [], Models: models = [], ...others } = operations;
  const all: Record<string, Command[]> = {
    ...others,
    Models: [...LLM_COMMANDS, ...models],
    Installation: [setup, view, doctor, selfTest, writeRules, ...LAUNCHERS, upgrade, uninstall],
    Settings: [...CONFIG_COMMANDS, completions],
    Internal: [serve, worker, parser, ...adapters],
  };
  return all;
}
