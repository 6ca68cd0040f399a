import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { expectedNext } from "./expected.ts";
import { advance, isClosed, type Move, OUT_OF_TURN_CAUSES, rowsIn, type State, type Topic } from "./machine.ts";
import { recordInMemory } from "./memories.ts";
import { admitFields, type Fields, payloadOf, requireFields } from "./payload.ts";
import {
  appendMessage,
  type Collaboration,
  hasMoved,
  load,
  type Message,
  type Payload,
  updateSeat,
} from "./records.ts";
import { Repository } from "./repository.ts";
import { nameOf, requireSeat, senderOf, USER } from "./seats.ts";
import type { CollabContext } from "./start.ts";
import { meter } from "./tally.ts";
import { formatTasks, parseTasks } from "./text.ts";

/** The topics that can be repeated without changing the phase. The state machine bounds all others. */
const UNBOUNDED: Topic[] = ["assign", "capabilities"];
const MAX_MESSAGES_PER_TOPIC = 20;

export interface Sent {
  collaboration: Collaboration;
  /** False if it had already been recorded, as after a call that was repeated. */
  created: boolean;
  redacted: string[];
}

export function send(
  { store, settings, root }: CollabContext,
  id: string,
  agent: string,
  topic: Topic,
  given: Fields,
): Sent {
  // Git is asked outside the lock, so the checks start over if the other agent moves meanwhile.
  for (;;) {
    const before = load(store, id);
    const sender = senderOf(before, agent);
    const redacted: string[] = [];
    const step = withNextStepInErrors(before, () => {
      const implementer = given.implementer ? requireSeat(before, given.implementer) : undefined;
      const move = { sender, topic, verdict: given.verdict, cause: given.cause, implementer };
      const state = advance(before.state, move);
      const fields = admitFields(topic, given, redacted);
      if (isRepeat(before, move, fields, state)) return undefined;
      if (!state) throw new UserError(refusalReason(before, move));
      requireFields(topic, fields);
      requireUnderLimit(before, topic);
      const payload: Payload = { implementer, ...payloadOf(before, topic, fields, () => Repository.of(store, before)) };
      return { state, payload };
    });
    if (!step) return { collaboration: before, created: false, redacted };

    const collaboration = store.write(() => {
      if (hasMoved(store, before)) return undefined;
      appendMessage(store, before, { sender, topic, ...step.payload }, step.state);
      if (sender !== USER) {
        // A reply acknowledges the messages delivered before it.
        const { delivered, acknowledged } = before.seats[sender];
        updateSeat(store, id, sender, { root, acknowledged: UNBOUNDED.includes(topic) ? acknowledged : delivered });
      }
      const after = load(store, id);
      if (after.state.phase !== before.state.phase) recordInMemory(store, after, nameOf(after, sender));
      meter(store, settings, after);
      return after;
    });
    if (collaboration) return { collaboration, created: true, redacted };
  }
}

function withNextStepInErrors<Result>(of: Collaboration, check: () => Result): Result {
  try {
    return check();
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    throw new UserError(`${cause.message}\n${shortId(of.id)} is in ${of.state.phase}. Next: ${expectedNext(of)}`, {
      cause,
    });
  }
}

function refusalReason(of: Collaboration, { sender, topic }: Move): string {
  const row = rowsIn(of.state.phase).find((each) => each.topic === topic);
  if (!row || topic === "resume") return `${topic} cannot be sent now.`;
  if (sender === USER) return `Only an agent sends ${topic}. Say which one with --as.`;
  const exception = row.by === "reporter" ? `, and may report only ${OUT_OF_TURN_CAUSES.join(" or ")}` : "";
  return `${nameOf(of, sender)} does not have the turn${exception}.`;
}

/** True if the message is a retry of one already recorded. The same plan is no retry if a review came in between. */
function isRepeat(of: Collaboration, move: Move, fields: Fields, next: State | undefined): boolean {
  const { sender, topic, implementer } = move;
  if (isClosed(of.state.phase) && topic === "end") return true;
  if (topic === "assign") return next !== undefined && implementer !== undefined && Bun.deepEquals(next, of.state);
  // A resume has no content to compare, so it is a retry only if it directly follows the last one.
  const last =
    next || topic === "resume" ? of.messages.at(-1) : of.messages.findLast((message) => message.sender === sender);
  return last?.sender === sender && last.topic === topic && saysTheSame(last, fields);
}

function saysTheSame(message: Message, fields: Fields): boolean {
  const { text, plan, head, verdict, cause, url } = fields;
  const abbreviates = (given = "", whole = ""): boolean => whole.startsWith(given.toLowerCase());
  const isSameText = message.tasks
    ? text !== undefined && formatTasks(parseTasks(text)) === formatTasks(message.tasks)
    : text === message.text;
  return (
    isSameText &&
    (text !== undefined || (Boolean(plan) === Boolean(message.plan) && Boolean(head) === Boolean(message.head))) &&
    abbreviates(plan, message.plan) &&
    abbreviates(head, message.head) &&
    Bun.deepEquals([verdict, cause ?? "coding", url], [message.verdict, message.cause ?? "coding", message.url])
  );
}

function requireUnderLimit({ messages }: Collaboration, topic: Topic): void {
  if (messages.filter((message) => message.topic === topic).length < MAX_MESSAGES_PER_TOPIC) return;
  throw new UserError(`${topic} was sent ${MAX_MESSAGES_PER_TOPIC} times, which is the limit.`);
}
