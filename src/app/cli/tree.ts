// The commands as a tree for citty, which walks it to the one that a command line names.
import type { CommandDef } from "citty";
import type { Command } from "./command.ts";

export interface TreeActions {
  onCommand(command: Command): Promise<void>;
  /** For a first word such as `config`, when none of its commands follows it. */
  onGroup(): Promise<void>;
}

export function groupOf({ name }: Command): string {
  return name.replace(/ .*/, "");
}

/** The one or two words that name the command. citty gets no others, since it throws on text such as "- a_b". */
export function namingWords(commands: Command[], words: string[]): string[] {
  return words.slice(0, commands.some(({ name }) => name === `${words[0]} ${words[1]}`) ? 2 : 1);
}

export function commandTree(commands: Command[], [, second]: string[], actions: TreeActions): CommandDef {
  const leaf = (command: Command): CommandDef => ({ run: () => actions.onCommand(command) });

  // citty takes any word after a group for a subcommand, but in `verify ID` it is an argument of `verify` itself.
  function branch(name: string, members: Command[]): CommandDef {
    const named = members.find((command) => command.name === `${name} ${second}`);
    if (named && second) return { subCommands: { [second]: leaf(named) } };
    const own = members.find((command) => command.name === name);
    return own ? leaf(own) : { run: () => actions.onGroup() };
  }

  const groups = [...Map.groupBy(commands, groupOf)];
  return { subCommands: Object.fromEntries(groups.map(([name, members]) => [name, () => branch(name, members)])) };
}
