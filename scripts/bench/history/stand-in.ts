// Answers the commands that the history set's scorer gives to Moorline, on a peer's behalf.

/** A hook's input, as Claude Code gives it. */
export interface Payload {
  hook_event_name: string;
  prompt?: string;
  tool_input?: { command: string };
  error?: string;
}

export interface Peer {
  /** Reads the transcripts in the temporary HOME. */
  load(): Promise<void>;
  /** The text that the agent is given at this event. */
  hook(payload: Payload): Promise<string>;
  search(query: string, limit: number): Promise<string>;
}

export async function standIn(peer: Peer, args: string[]): Promise<void> {
  const [command] = args;
  if (command === "import") await peer.load();
  // Neither peer learns rules.
  else if (command === "list") console.log(JSON.stringify({ entries: [] }));
  else if (command === "search") console.log(await peer.search(args.at(-1) ?? "", Number(args[2] ?? 1)));
  else if (command === "hook") {
    const additionalContext = await peer.hook(await Bun.stdin.json());
    console.log(JSON.stringify({ hookSpecificOutput: { additionalContext } }));
  } else if (command !== "setup" && command !== "index") throw new Error(`The scorer asked for \`${command}\`.`);
}
