// Describes the next step of a collaboration in words. Every answer and every refusal ends with this text.
import { shortId } from "../../base/ids.ts";
import { count } from "../../base/text.ts";
import { advance, awaitedTopic, type Topic, turnOf, VERDICTS } from "./machine.ts";
import { type Collaboration, latest } from "./records.ts";

export function expectedNext(of: Collaboration): string {
  const { state, seats } = of;
  const topic = awaitedTopic(state.phase);
  const names = turnOf(state).map((role) => seats[role].name);
  if (topic) return `${names.join(" and ")} to send ${topic}, with ${contentOf(of, topic)}.`;
  if (state.phase === "complete") return "Send end once the work is merged, or abandon if it will not be.";
  if (state.phase !== "failed") return "Nothing more can be sent.";
  const canResume = advance(state, { sender: "user", topic: "resume" });
  return canResume ? "Send resume once the tooling works again, or end." : "It cannot be resumed. Send end.";
}

function contentOf(of: Collaboration, topic: Topic): string {
  const planId = (kind: Topic): string => shortId(latest(of, kind)?.plan ?? "");
  const range = `${shortId(of.base ?? "")}..${shortId(of.head ?? "")}`;
  const fixes = count(latest(of, "review_fix")?.commits ?? 0, "new commit");
  const contents: Partial<Record<Topic, string>> = {
    draft: "text: a plan written without seeing the other's",
    canonical: "text: one plan from the drafts and any review (or plan: the id of one to take as it is)",
    review: `plan ${planId("canonical")}, a verdict (${VERDICTS.join(", ")}) and as text what to change`,
    final: `plan ${planId("canonical")} to lock that as it is, or text: the plan with its last edits`,
    tasks: `plan ${planId("final")} and text: "1. Title" lines, each followed by "- acceptance criterion" lines`,
    implemented: "head: the branch's last commit, once every task is done",
    review_fix: `head: the branch's last commit, after reviewing ${range} and committing any fixes`,
    review_local: `head: the branch's last commit, after checking the ${fixes} from the review and running the tests`,
    review_final: "head: the branch's last commit, and the pull request's url if there is one",
  };
  return contents[topic] ?? "";
}
