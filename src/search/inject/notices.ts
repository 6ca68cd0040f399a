// Notices to the agent: an invitation to save a rule and, if asked for, a long gap since the last turn and a nearly
// full context. They go outside the fence, since the fence marks text as not to be obeyed.

import { agentNamed } from "../../agents/registry.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import type { Settings } from "../../base/settings.ts";
import { isRebuke } from "../../knowledge/rules/rebuke.ts";
import { spanOf } from "../../knowledge/sessions/age.ts";
import type { Marks } from "../../knowledge/sessions/marks.ts";
import type { HookContext } from "./injection.ts";

/** Ordered by share, highest first, since the first that applies is used. */
const WARNINGS = [
  {
    share: 0.8,
    advice:
      "Compaction is near. Once the current step is done, save a hand-off with `remember` (kind `diary`): " +
      "the goal, what is done, what is left, and any decision not yet saved.",
  },
  { share: 0.6, advice: "Save any decision worth keeping, and avoid reading more than the task needs." },
];

/** Keeps what the agent was told, so that it is told only once. */
type Mark = (marks: Partial<Marks>) => void;

export async function notices(context: HookContext, mark: Mark): Promise<string[]> {
  const said = [
    invitation(context, mark),
    gapNote(context.settings, context.marks),
    await occupancyWarning(context, mark),
  ];
  return said.flatMap((notice) => (notice ? `Moorline: ${notice}` : []));
}

/** A rebuke shows that there is a rule, but often only the agent can tell which. It is invited once a conversation. */
function invitation({ event: { prompt, parent }, settings, marks }: HookContext, mark: Mark): string | undefined {
  if (marks.wasInvited || parent || settings.mode !== "trusted" || settings.prompt_excerpts < 1) return undefined;
  if (!isRebuke(stripPrivate(prompt))) return undefined;
  mark({ wasInvited: true });
  return "if this corrects how you should work from now on, save the rule in one clear sentence with `remember` (kind `preference`).";
}

function gapNote({ gap_note_minutes }: Settings, { stoppedAt }: Marks): string | undefined {
  if (!gap_note_minutes || !stoppedAt || Date.now() - stoppedAt < gap_note_minutes * 60_000) return undefined;
  return `this prompt comes ${spanOf(Date.now() - stoppedAt)} after the last turn, so files may have changed.`;
}

async function occupancyWarning({ event, settings, marks }: HookContext, mark: Mark): Promise<string | undefined> {
  if (!settings.context_warnings || !event.transcript) return undefined;
  const reader = await agentNamed(event.client)?.history?.loadReader();
  const occupancy = await reader?.occupancy(event.transcript);
  const window = occupancy?.window || event.window || marks.window || settings.context_window;
  if (!occupancy || !window) return undefined;
  const filled = occupancy.tokens / window;
  const warning = WARNINGS.find(({ share }) => filled >= share);
  if (!warning || warning.share <= (marks.warnedAt ?? 0)) return undefined;
  mark({ warnedAt: warning.share });
  return `the context window is ${Math.min(Math.round(100 * filled), 100)}% full. ${warning.advice}`;
}
