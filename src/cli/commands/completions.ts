import { z } from "zod";
import { defineCommand } from "../command.ts";
import { completionScript, SHELLS } from "../completion-scripts.ts";
import { allCommands } from "../run.ts";
import { print } from "../terminal.ts";

export const command = defineCommand({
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
    const script = completionScript(shell, Object.values(await allCommands()).flat());
    await print(json ? JSON.stringify({ shell, script }) : script);
  },
});
