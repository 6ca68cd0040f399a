// What Moorline knows of one agent. Hooks load every profile, so a profile imports nothing heavy: its wire, its
// transcript reader and what only `setup` needs are loaded on demand.
import type { Environment } from "../base/settings.ts";
import type { ConfigFile } from "./config/config-file.ts";
import type { KeyPath } from "./config/dialect.ts";
import type { HookWire } from "./hooks/events.ts";
import type { HookLayout, InstalledHook } from "./hooks/layout.ts";
import type { TranscriptReader } from "./transcripts/reader.ts";

/** An agent that only gets the MCP server needs just the first three fields. */
export interface Agent {
  /** For `--client` and `--from`. It is stored with each conversation, so it can never change. */
  name: string;
  /** A name that `--client` took in an earlier release, and still takes. */
  formerName?: string;
  title: string;
  /** Left out for an agent that has no MCP, whose history is only read. */
  server?: ServerProfile;
  /** The agent's own folder. Plain `setup` takes the agent as installed if this exists. */
  folder?(env: Environment): string;
  /** The variables, other than HOME, that `folder` and `history` read. */
  folderVariables?: string[];
  program?: Program;
  /** The variable that holds the conversation's id in the agent's shell. */
  shellVariable?: string;
  /** For an agent without one: a variable that only its shell has. */
  shellMark?: string;
  /** The agent's own rules file, if it does not always read AGENTS.md. */
  rulesFile?: RulesFile;
  /** Globs of the agent's own rules and skills, from a project's root or any folder in it. AGENTS.md goes unsaid. */
  instructionFiles?: string[];
  /** What the agent itself has noted about the project whose main checkout or worktrees are `folders`. */
  loadMemory?(env: Environment, folders: string[]): Promise<MemoryFile[]>;
  borrowedHooks?: BorrowedHooks;
  history?: History;
  loadWire?(): Promise<HookWire>;
  loadSetup?(): Promise<AgentSetup>;
}

/** The agent's executable. */
export interface Program {
  command: string;
  npmPackage?: string;
  /** The arguments that reopen a conversation on a terminal. Run it in the folder that the conversation began in. */
  resume(id: string): string[];
  /** The arguments that start a conversation on a terminal with a first prompt, which may begin with a dash. */
  start(prompt: string): string[];
  /** The agent gets the launcher `moorline NAME`. */
  hasLauncher?: true;
  /** Other programs have the same name, so finding one on PATH does not show that the agent is installed. */
  hasNamesakes?: true;
}

/** For an agent that also runs the hooks in other agents' files. It needs a wire, for the payloads that it claims. */
export interface BorrowedHooks {
  /** Those agents. Of the installed hooks, the agent's own act, or else the first of these. The rest do nothing. */
  from: { name: string; projectOnly?: true }[];
  /**
   * Whether this agent sent a payload that reached one of those hooks. Variables alone cannot tell, since an agent that
   * is started from another's shell inherits them.
   */
  claims(payload: Record<string, unknown>, env: Environment): boolean;
}

export interface RulesFile {
  name: string;
  /** The line that brings in AGENTS.md, if this file would otherwise hide it. */
  importLine?: string;
  /** `write-rules` creates the file only on a machine that has the agent. */
  isOptional?: true;
}

export interface MemoryFile {
  path: string;
  /** For a file that several projects share: its text, with the lines about the others left blank. */
  ownPart?(text: string): string;
}

export interface ServerProfile {
  /** The user-scope file that lists MCP servers, and the table in it that does. */
  file(env: Environment): string;
  table: KeyPath;
  /** Where an earlier `setup` may have put the entry instead. It is moved from there, with its store. */
  formerFile?(env: Environment): string;
  /** The same as `file` for other builds of the agent that are on this machine too. */
  moreFiles?(env: Environment): string[];
  /** A table that takes its place in a file that has it. */
  otherTable?: KeyPath;
  /** The `type` that an entry must carry, if any. */
  type?: string;
  /** More fields for the entry. Each is added only where the user has not set it. */
  defaults?: Record<string, unknown>;
  /** Fields that are lists, with the items that each must hold beside the user's own. */
  lists?: Record<string, string[]>;
  /** The entry has the whole argument list in `command`, and its variables in `environment`. */
  commandIsList?: true;
  /** The author recorded for what the agent saves: its name in the MCP handshake, up to `-mcp-client`. */
  author?: string;
  /** How long the agent waits for a tool, if that is known to be longer than the MCP SDK's default of a minute. */
  waitSeconds?: number;
  /** Where the server learns the conversation's id: a key of each call's `_meta`, or a variable. */
  conversationKey?: string;
  conversationVariable?: string;
}

/** Where an agent keeps its transcripts, and how they are read. */
export interface History {
  /** The folders to search, and the globs of the transcripts in each. `projects` are the current project's folders. */
  folders(env: Environment, projects: string[]): string[];
  patterns: string[];
  /**
   * For a file that holds many conversations, such as a database: all of them, or just the one with `id`. The path of
   * such a transcript is `FILE#ID`, so an id has no `#` or `/`. Undefined for a file that is one transcript.
   * It may throw if the file cannot be read.
   */
  conversationsIn?(file: string, id?: string): (TranscriptStats & { id: string })[] | undefined;
  /**
   * A key for the transcript that stays the same when the file moves. Keys are stored, so their form can never change.
   */
  keyOf(path: string): string;
  /** The conversation's id, as far as the path tells. */
  idOf(path: string): string;
  /** The files may have come with a clone, so their conversations count as scripted, and no rule is learnt from them. */
  liesInProject?: true;
  /** For a copy of another agent's conversation: that one's id. The copy is left out if the original is recorded. */
  originalOf?(path: string): string | undefined;
  /** Where the agent may have moved the transcript since a hook named it. */
  laterPaths?(path: string): string[];
  /** Where to expect the transcript of the conversation `id`, which the one at `path` is a fork or a subagent of. */
  findOrigin?(path: string, id: string): string | undefined;
  /** The transcripts of a conversation's subagents, if hooks do not name them. */
  findSubagents?(path: string): string[];
  /** How long after a hook the agent may still be writing the turn. Recording waits that long. */
  writeLagMs?: number;
  /** A transcript states its branch only at the start, so hooks note the branch after each turn. */
  statesBranchOnce?: true;
  /** A transcript has the agent's own running count of tokens and cost. */
  statesCost?: true;
  /** The colour of the agent's conversations on the dashboard. */
  colour: { light: string; dark: string };
  loadReader(): Promise<TranscriptReader>;
}

/** At least one of these changes whenever the transcript does. */
export interface TranscriptStats {
  size: number;
  mtimeMs: number;
}

/** What `setup` writes for an agent, beyond the server entry. */
export interface AgentSetup {
  settings?: AgentSettings;
  hooks?: HookSetup;
  skills?: SkillSetup;
}

export interface AgentSettings {
  file(env: Environment): string;
  /** The list of tools that run without asking, and the entry in it that allows ours. */
  allow?: { list: KeyPath; rule: string };
  /** Settings that turn the agent's own memory off when false. */
  memorySwitches?: KeyPath[];
  /** The setting that is true while Moorline's plugin is enabled. */
  pluginSwitch?: KeyPath;
}

/** The hooks are either entries in a config file, or a plugin: a file of its own, made from this JavaScript source. */
export type HookSetup = HookPlaces & ({ layout: HookLayout; plugin?: never } | { layout?: never; plugin: string });

interface HookPlaces {
  userFile(env: Environment): string;
  /** `project` is the main checkout, where agents look even when started in a linked worktree. */
  projectFile(project: string): string;
  /** Whether an agent that works in this worktree reads the project's file. By default it does. */
  readsProjectFile?(worktree: string): boolean;
  /** For an agent that runs a hook only once the user has trusted it. */
  trust?: { advice: string; isTrusted(hook: InstalledHook, hooksFile: ConfigFile, settings: ConfigFile): boolean };
}

export interface SkillSetup {
  /** The folder that holds `skills/`. */
  folder(env: Environment): string;
  /** The file that defines a read-only subagent: its path relative to `folder`, and its text. */
  reviewerFile?(reviewer: { name: string; description: string; instructions: string }): [path: string, text: string];
}
