import { z } from "zod";
import { type Command, defineCommand } from "../command.ts";
import { completionScript, SHELLS } from "../completion-scripts.ts";
import { print } from "../terminal.ts";

export function completionsCommand(allCommands: () => Command[]): Command {
  return defineCommand({
    name: "completions",
    description: "Print the script that completes commands, flags and their values in a shell.",
    examples: [
      "completions bash > ~/.local/share/bash-completion/completions/moorline",
      "source <(moorline completions zsh)",
      "completions fish > ~/.config/fish/completions/moorline.fish",
    ],
    positionals: ["shell"],
    input: z.object({ shell: z.enum(SHELLS).describe("The shell.") }),
    async run({ shell }, { json }) {
      const script = completionScript(shell, allCommands());
      await print(json ? JSON.stringify({ shell, script }) : script);
    },
  });
}
