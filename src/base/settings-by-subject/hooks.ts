import { amount, toggle } from "./kinds.ts";

export const HOOKS_SETTINGS = {
  disable: toggle(false, "Hooks neither record nor inject anything."),
  brief_tokens: amount(800, [0, 2000], "The budget of the brief that a conversation starts with. 0 turns it off."),
  running_minutes: amount(15, [0, 1440], "A conversation that has not ended counts as running until idle this long."),
  edit_notes: amount(2, [0, 10], "How many notes on a file are shown as it is about to be edited. 0 turns them off."),
  gap_note_minutes: amount(0, [0, 1e6], "Tell the agent when a prompt comes after a gap this long. 0 never does."),
  context_warnings: toggle(false, "Warn at 60% of the context window, and ask for a hand-off at 80%."),
  context_window: amount(0, [0, 1e9], "The window in tokens, for when the client does not state it. 0 is unknown."),
  keep_reasoning: toggle(false, "Also record the reasoning summaries that the client shows."),
  retention_days: amount(0, [0, 1e5], "Drop the messages of conversations idle for longer. 0 keeps them."),
  retention_mb: amount(2048, [0, 1e7], "Drop the oldest conversations' messages above this size. 0 sets no cap."),
};
