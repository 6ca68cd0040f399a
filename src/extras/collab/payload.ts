// What each topic carries, checked against the plans so far and against git.
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { clip } from "../../base/text.ts";
import type { Move, Topic } from "./machine.ts";
import { type Collaboration, isSealed, latest, type Message, type Payload } from "./records.ts";
import type { Repository } from "./repository.ts";
import { admitText, MAX_REMARK_CHARS, MAX_TEXT_CHARS, parseCapabilities, parseTasks } from "./text.ts";

export interface Fields extends Pick<Move, "verdict" | "cause"> {
  text?: string;
  plan?: string;
  file?: string;
  direct?: boolean;
  base?: string;
  head?: string;
  url?: string;
  implementer?: string;
}

type Field = keyof Fields;

/** The messages about code take no text, so that an author cannot steer a reviewer, whose findings are commits. */
export const FIELDS: Record<Topic, { needs: Field[]; takes?: Field[] }> = {
  draft: { needs: ["text"] },
  canonical: { needs: [], takes: ["text", "plan"] },
  review: { needs: ["plan", "verdict"], takes: ["text"] },
  final: { needs: [], takes: ["text", "plan"] },
  tasks: { needs: ["plan", "text"], takes: ["base", "head", "file", "direct"] },
  implemented: { needs: ["head"] },
  review_fix: { needs: ["head"] },
  review_local: { needs: ["head"] },
  review_final: { needs: ["head"], takes: ["url"] },
  failure: { needs: ["text"], takes: ["cause"] },
  resume: { needs: [] },
  assign: { needs: ["implementer"] },
  capabilities: { needs: ["text"] },
  end: { needs: [] },
  abandon: { needs: [], takes: ["text"] },
};

const PLAN_TOPICS: Topic[] = ["draft", "canonical", "final"];
const MIN_PLAN_ID_CHARS = 8;

export function requireFields(topic: Topic, fields: Fields): void {
  const { needs, takes = [] } = FIELDS[topic];
  const given = (Object.keys(fields) as Field[]).filter((field) => fields[field] !== undefined);
  const missing = needs.filter((field) => !given.includes(field));
  const foreign = given.filter((field) => !needs.includes(field) && !takes.includes(field));
  if (missing.length > 0) throw new UserError(`${topic} needs ${missing.join(" and ")}.`);
  if (foreign.length > 0) throw new UserError(`${topic} takes no ${foreign.join(" or ")}.`);
}

export function admitFields(topic: Topic, fields: Fields, redacted: string[]): Fields {
  const { text, url } = fields;
  const maxChars = topic === "failure" || topic === "abandon" ? MAX_REMARK_CHARS : MAX_TEXT_CHARS;
  return { ...fields, text: text && admitText("text", text, maxChars, redacted), url: url && httpsUrl(url, redacted) };
}

/** Builds a message's payload from fields that have passed `requireFields` and `admitFields`. */
export function payloadOf(of: Collaboration, topic: Topic, fields: Fields, repository: () => Repository): Payload {
  const { text, plan, verdict, cause = "coding", head, url } = fields;
  if (PLAN_TOPICS.includes(topic)) return planPayload(of, topic, fields);
  if (topic === "review") {
    if (verdict !== "approve" && !text) throw new UserError(`${verdict} needs text that says what to change.`);
    return { plan: requirePlan(latest(of, "canonical"), plan), verdict, text };
  }
  if (topic === "tasks") return tasksPayload(of, fields, repository());
  if (topic === "failure") return { cause, text };
  if (topic === "capabilities") parseCapabilities(text ?? "");
  return head ? { ...commitPayload(of, topic, head, repository()), url } : { text };
}

/** The text of a plan, which only the first message with that hash holds. */
export function planText(of: Collaboration, hash: string | undefined): string | undefined {
  return plansOf(of).find(({ plan, text }) => plan === hash && text)?.text;
}

function plansOf(of: Collaboration): Message[] {
  return of.messages.filter((message) => PLAN_TOPICS.includes(message.topic) && !isSealed(of, message));
}

function hasPlanId(message: Message | undefined, given = ""): boolean {
  return given.length >= MIN_PLAN_ID_CHARS && message?.plan?.startsWith(given.toLowerCase()) === true;
}

function requirePlan(message: Message | undefined, given: string | undefined): string | undefined {
  if (hasPlanId(message, given)) return message?.plan;
  throw new UserError(`The ${message?.topic} plan is ${shortId(message?.plan ?? "")}, not ${clip(given ?? "", 64)}.`);
}

function planPayload(of: Collaboration, topic: Topic, { text, plan }: Fields): Payload {
  if (Boolean(text) === Boolean(plan)) throw new UserError(`${topic} needs either text, or an earlier plan's id.`);
  if (text) return { plan: Bun.SHA256.hash(text, "hex"), text };
  const known = plansOf(of).find((message) => hasPlanId(message, plan));
  if (known) return { plan: known.plan };
  const ids = new Set(plansOf(of).map((message) => shortId(message.plan ?? "")));
  throw new UserError(`No plan has the id ${clip(plan ?? "", 64)}. There are: ${[...ids].join(", ")}.`);
}

function tasksPayload(of: Collaboration, fields: Fields, repository: Repository): Payload {
  const { text = "", file, direct } = fields;
  const plan = requirePlan(latest(of, "final"), fields.plan);
  const tasks = parseTasks(text);
  if (file && (file.length > MAX_REMARK_CHARS || /^[/~]|[\\\p{Cc}]|(^|\/)\.\.(\/|$)/u.test(file))) {
    throw new UserError("The plan's file must be a path within the repository, from its root.");
  }
  const head = fields.head ? repository.requireTip(of.branch, fields.head) : repository.branch(of.branch).tip;
  const base = fields.base ? repository.forkPoint(head, fields.base) : head;
  return { plan, tasks, file, direct, base, head };
}

function commitPayload(of: Collaboration, topic: Topic, given: string, repository: Repository): Payload {
  const last = of.head ?? "";
  const head = repository.requireTip(of.branch, given);
  const commits = repository.commitsBetween(last, head);
  if (commits === undefined) {
    throw new UserError(
      `${shortId(head)} does not descend from ${shortId(last)}, the last commit recorded. ` +
        "Put the branch back on top of that, or send a failure with the cause branch_drift.",
    );
  }
  if (topic === "implemented" && head === of.base) {
    throw new UserError(`${of.branch} is still at ${shortId(head)}, where the work began. Commit the work first.`);
  }
  return { head, commits };
}

function httpsUrl(given: string, redacted: string[]): string {
  const url = URL.parse(given);
  if (url?.protocol === "https:" && !url.username && !url.password) {
    return admitText("url", url.href, MAX_REMARK_CHARS, redacted);
  }
  throw new UserError("The pull request's url must be https, with no user name or password.");
}
