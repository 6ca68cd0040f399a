import { existsSync } from "node:fs";
import { join } from "node:path";
import { groupedHooks } from "../hooks/groups.ts";
import type { AgentSetup } from "../profile.ts";
import { codexFolder } from "./folder.ts";
import { isTrusted } from "./trust.ts";

export const setup: AgentSetup = {
  // Codex has no list of allowed tools. It goes by the tools' annotations.
  settings: {
    file: (env) => join(codexFolder(env), "config.toml"),
    memorySwitches: [
      ["features", "memories"],
      ["memories", "use_memories"],
      ["memories", "generate_memories"],
    ],
    pluginSwitch: ["plugins", "moorline@moorline", "enabled"],
  },
  hooks: {
    // Codex voids the user's trust in a hook whose definition changes, so these values must hold across releases.
    layout: groupedHooks({
      SessionStart: { timeout: 10 },
      SubagentStart: { timeout: 10 },
      UserPromptSubmit: { timeout: 10 },
      PreToolUse: { timeout: 10, matcher: "apply_patch" },
      PostToolUse: { timeout: 10, matcher: "Bash" },
      Stop: { timeout: 10 },
      PreCompact: { timeout: 10 },
      SessionEnd: { timeout: 3 },
    }),
    userFile: (env) => join(codexFolder(env), "hooks.json"),
    projectFile: (project) => join(project, ".codex", "hooks.json"),
    // In a linked worktree, Codex reads the main checkout's hooks only if the worktree has a .codex folder too.
    readsProjectFile: (worktree) => existsSync(join(worktree, ".codex")),
    trust: { advice: "Start codex and trust them when it asks, or with /hooks.", isTrusted },
  },
  skills: {
    folder: codexFolder,
    reviewerFile: ({ name, description, instructions }) => [
      `agents/${name}.toml`,
      `name = "${name}"\ndescription = "${description}"\ndeveloper_instructions = '''\n${instructions}'''\n`,
    ],
  },
};
