import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine, printable } from "../../base/text.ts";
import type { Phase, Topic } from "../../extras/collab/machine.ts";
import type { CollaborationView, MessageView } from "../../extras/collab/view.ts";
import { table } from "../metrics/layout.ts";
import type { Style } from "../operation.ts";
import { recalled } from "../view.ts";
import type { HandedOff, Moved, Status, Waited } from "./engine.ts";
import { factsOf } from "./message-facts.ts";

const PREVIEW_CHARS = 200;

/** The topics whose latest message an agent needs in full in each phase. Other messages are shown as previews. */
const NEEDED: Partial<Record<Phase, Topic[]>> = {
  synthesis: ["draft", "review"],
  plan_review: ["canonical"],
  finalize: ["review"],
  implement: ["final", "tasks", "failure"],
  review_fix: ["tasks", "failure"],
  review_local: ["failure"],
  review_final: ["failure"],
  failed: ["failure"],
};

export function nextLine({ next }: CollaborationView): string {
  return `Next: ${next}`;
}

export function placeLine({
  agents: [lead, reviewer],
  mode,
  implementer,
  branch,
  worktree,
}: CollaborationView): string {
  const roles = `${lead?.name} leads, ${reviewer?.name} reviews${mode === "full" ? `, ${implementer} implements` : ""}`;
  return oneLine(`${roles}, on ${branch} in ${worktree}.`);
}

function phaseOf({ phase, outcome }: CollaborationView): string {
  return phase === "ended" ? `ended (${outcome})` : phase;
}

function phaseLine(view: CollaborationView, { paint }: Style): string {
  const { id, turn } = view;
  return `${paint("id", shortId(id))} is ${turn.length > 0 ? "in " : ""}${paint("strong", phaseOf(view))}.`;
}

function messageLines(message: MessageView, isWhole: boolean, { paint }: Style): string {
  const { number, from, topic, text } = message;
  const facts = factsOf(message);
  const heading = paint(
    "quiet",
    oneLine(`#${number} ${topic} from ${from}${facts.length > 0 ? ": " : ""}${facts.join(", ")}`),
  );
  if (!text) return heading;
  return `${heading}\n${isWhole ? printable(text) : `  ${clip(oneLine(text), PREVIEW_CHARS)}`}`;
}

function cutNotice(messages: MessageView[], { forAgent }: Style): string[] {
  if (!messages.some(({ text = "" }) => oneLine(text).length > PREVIEW_CHARS)) return [];
  return [`${forAgent ? "collab_status with message: N" : "`collab status ID --message N`"} gives a text whole.`];
}

/**
 * A full summary for someone who has not followed the collaboration. It has no timestamps, so it changes only when
 * something happens.
 */
function summaryLines(view: CollaborationView, messages: MessageView[], isWhole: boolean, style: Style): string[] {
  const { task, agents, base, head, plan } = view;
  const aboutAgents = agents.flatMap(({ name, handoffs, on_offer, checkpoint }) => [
    ...(handoffs > 0 ? [`${name}'s seat was taken over ${count(handoffs, "time")}.`] : []),
    ...(on_offer ? [`${name}'s seat awaits a successor.`] : []),
    ...(checkpoint ? [`${name}'s checkpoint: ${oneLine(checkpoint)}`] : []),
  ]);
  const texts = [
    `Task: ${printable(task)}`,
    ...aboutAgents,
    ...messages.map((each) => messageLines(each, isWhole, style)),
  ];
  return [
    `${phaseLine(view, style)} ${placeLine(view)}`,
    ...(base && head ? [`The work so far is ${shortId(base)}..${shortId(head)}.`] : []),
    ...(plan ? [`The locked plan ${shortId(plan.id)} is also note ${shortId(plan.note)}.`] : []),
    recalled(texts.join("\n"), style),
    ...(isWhole ? [] : cutNotice(messages, style)),
    nextLine(view),
  ];
}

export function renderMoved(moved: Moved, style: Style): string {
  const { topic, created, waited } = moved;
  const receipt = created ? `Sent ${topic}.` : `That ${topic} changes nothing.`;
  if (waited) return `${receipt} ${renderWaited(waited, style)}`;
  return `${receipt} ${phaseLine(moved, style)}\n${nextLine(moved)}`;
}

export function renderWaited(waited: Waited, style: Style): string {
  const { due, my_turn, newcomer, messages, phase, turn } = waited;
  const lead = my_turn ? "Your turn. " : due ? "" : `Not your turn yet; ${turn.join(" and ")} has it. Wait again. `;
  const isNeeded = (message: MessageView): boolean =>
    message === messages.findLast(({ topic }) => topic === message.topic) &&
    (message.topic === "capabilities" || (NEEDED[phase] ?? []).includes(message.topic));
  const isIntroduced = newcomer && due;
  const texts = [
    ...(isIntroduced ? [`Task: ${printable(waited.task)}`] : []),
    ...messages.map((message) => messageLines(message, isNeeded(message), style)),
  ];
  return [
    `${lead}${phaseLine(waited, style)}${isIntroduced ? ` ${placeLine(waited)}` : ""}`,
    ...(texts.length > 0 ? [recalled(texts.join("\n"), style)] : []),
    ...cutNotice(
      messages.filter((message) => !isNeeded(message)),
      style,
    ),
    ...(due ? [nextLine(waited)] : []),
  ].join("\n");
}

export function renderHandedOff(view: HandedOff, style: Style): string {
  const { seat, token, agent, messages } = view;
  const opening = agent
    ? `You now hold ${seat}'s seat. From now on give ${style.forAgent ? "agent" : "--as"} "${agent}", and start with a wait.`
    : `Tell ${seat}'s successor: "Take over a Moorline collaboration: call collab_handoff with token ${token}."`;
  // An agent that hands off needs only the token. The successor gets the full summary when it claims the seat.
  const rest =
    agent || !style.forAgent ? summaryLines(view, messages, false, style) : [phaseLine(view, style), nextLine(view)];
  return [opening, ...rest].join("\n");
}

export function renderStatus({ collaborations, more, messages, whole = false }: Status, style: Style): string {
  const [first] = collaborations;
  if (messages && first) return summaryLines(first, messages, whole, style).join("\n");
  if (messages) return recalled(messages.map((each) => messageLines(each, true, style)).join("\n"), style);
  if (!first) return "There is no collaboration here yet.";
  const rows = collaborations.map((each) => [
    shortId(each.id),
    phaseOf(each),
    each.turn.join(", "),
    each.branch,
    each.task,
  ]);
  const lines = table(["id", "phase", "turn", "branch", "task"], rows, style);
  return recalled(lines.join("\n"), style) + (more > 0 ? `\nand ${more} earlier` : "");
}
