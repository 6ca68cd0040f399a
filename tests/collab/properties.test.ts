// Random moves against a real store and repository, beside a model that does not use the state table.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { UserError } from "../../src/base/errors.ts";
import { loadSettings } from "../../src/base/settings.ts";
import { awaitTurn } from "../../src/extras/collab/inbox.ts";
import { CAUSES, ROLES, TOPICS, VERDICTS } from "../../src/extras/collab/machine.ts";
import { latest, load } from "../../src/extras/collab/records.ts";
import { claimSeat, offerSeat } from "../../src/extras/collab/seats.ts";
import { send } from "../../src/extras/collab/send.ts";
import { start } from "../../src/extras/collab/start.ts";
import { formatTasks, parseTasks } from "../../src/extras/collab/text.ts";
import { messageView, viewOf } from "../../src/extras/collab/view.ts";
import { openStore } from "../../src/store/db/store.ts";
import { Workspace } from "../../src/store/projects/workspace.ts";
import { repository, TASKS } from "./pair.ts";

/** For each phase: who sends what, and where that leads. */
const PATH = {
  synthesis: ["lead", "canonical", "plan_review"],
  plan_review: ["reviewer", "review", "finalize"],
  finalize: ["lead", "final", "locked"],
  locked: ["lead", "tasks", "implement"],
  implement: [undefined, "implemented", "review_fix"],
  review_fix: ["reviewer", "review_fix", "review_local"],
  review_local: ["lead", "review_local", "review_final"],
  review_final: ["lead", "review_final", "complete"],
};
const other = (role) => (role === "lead" ? "reviewer" : "lead");

class Model {
  drafted = new Set();
  implementer = "lead";
  [key: string]: unknown;

  constructor(phase: string) {
    Object.assign(this, { phase, reviews: 0, failures: 0, allFailures: 0 });
  }

  get due() {
    if (this.phase === "drafts") return [ROLES.find((role) => !this.drafted.has(role)), "draft"];
    if (!PATH[this.phase]) return ["user", this.resumable ? "resume" : "end"];
    return [this.standIn ?? PATH[this.phase][0] ?? this.implementer, PATH[this.phase][1]];
  }

  /** Whether the move is legal. If so, it is made. */
  take(sender, topic, { verdict, cause, implementer }) {
    const { phase } = this;
    const go = (next) => Object.assign(this, { phase: next, standIn: undefined }) && true;
    const isCoding = /^(implement|review_)/.test(phase);
    const isWorking = phase === "drafts" || phase in PATH;
    if (phase === "ended" || phase === "abandoned") return false;
    if (topic === "abandon") return go("abandoned");
    if (topic === "end") return ["locked", "complete", "failed"].includes(phase) && go("ended");
    if (topic === "resume") {
      if (phase !== "failed" || !this.resumable) return false;
      this.failures = 0;
      return go(this.resumable);
    }
    if (topic === "assign") {
      if (!isWorking || phase.startsWith("review_") || (implementer === this.implementer && !this.standIn))
        return false;
      this.implementer = implementer;
      return go(phase);
    }
    if (sender === "user" || !isWorking) return false;
    if (topic === "capabilities") return true;
    if (topic === "draft") {
      if (phase !== "drafts" || this.drafted.has(sender)) return false;
      return go(this.drafted.add(sender).size === 2 ? "synthesis" : phase);
    }
    const [owner, awaited] = this.due;
    if (topic === "failure") {
      if (!isCoding || (sender !== owner && !["branch_drift", "dispatch"].includes(cause))) return false;
      const isTooling = !["coding", "branch_drift"].includes(cause);
      if (isTooling) Object.assign(this, { failures: this.failures + 1, allFailures: this.allFailures + 1 });
      this.resumable = isTooling && this.allFailures < 5 && phase;
      if (!this.resumable || this.failures === 3) return go("failed");
      this.standIn = other(owner);
      return true;
    }
    if (sender !== owner || topic !== awaited) return false;
    const isSentBack = topic === "review" && ++this.reviews < 2 && verdict === "request_changes";
    return go(isSentBack ? "synthesis" : PATH[phase][2]);
  }
}

const steps = fc.array(
  fc.record({
    act: fc.constantFrom("due", "due", "due", "any", "any", "any", "fail", "look", "ack", "handoff"),
    sender: fc.constantFrom(...ROLES, "user"),
    role: fc.constantFrom(...ROLES),
    topic: fc.constantFrom(...TOPICS),
    verdict: fc.constantFrom(...VERDICTS),
    cause: fc.constantFrom(...CAUSES),
  }),
  { maxLength: 60, size: "max" },
);

test("no sequence of messages makes an illegal move, shows a draft early or loses a message", async () => {
  const { box, head } = await repository();
  const store = openStore(box.home, "write");
  const site = { store, settings: loadSettings(box.env), root: box.cwd };
  const visited = new Set();
  let serial = 0;

  async function play(mode, sequence) {
    const opening = { task: `Task ${++serial}`, mode, lead: "lead", reviewer: "reviewer" };
    const { id } = start(site, new Workspace(store, box.cwd), opening).collaboration;
    const model = new Model(mode === "full" ? "drafts" : "review_fix");
    const handles = { lead: "lead", reviewer: "reviewer", user: "user" };
    /** What was sent to each seat, what its holder was given, and what it has acknowledged. */
    const mail = Object.fromEntries(ROLES.map((role) => [role, { sent: [], given: 0, acknowledged: 0 }]));
    const isBlind = () => model.phase === "drafts";
    let sent = 0;
    let firstDraft = 0;

    async function look(role, ack?: number) {
      const own = mail[role];
      own.acknowledged = Math.max(own.acknowledged, ack ?? 0);
      const { messages } = await awaitTurn(site, id, handles[role], { seconds: 0, ack });
      const heldFrom = isBlind() && own.sent.includes(firstDraft) ? firstDraft : Number.POSITIVE_INFINITY;
      const owed = own.sent.filter((number) => number > own.acknowledged && number < heldFrom);
      expect(messages.map(({ number }) => number)).toEqual(owed);
      own.given = Math.max(own.given, ...owed);
    }

    function move(sender, topic, { verdict, cause, role }) {
      const text = `${topic === "draft" ? "SEALED" : "Words"} ${++serial}`;
      const plan = (kind) => latest(load(store, id), kind)?.plan;
      const fields = {
        draft: { text },
        canonical: { text },
        final: { text },
        capabilities: { text },
        failure: { text, cause },
        review: { text, verdict, plan: plan("canonical") },
        assign: { implementer: role },
        tasks: { text: TASKS, plan: plan("final"), base: "main" },
        resume: {},
        end: {},
        abandon: {},
      }[topic] ?? { head };
      const isLegal = model.take(sender, topic, fields);
      expect(isRecorded(() => send(site, id, handles[sender], topic, fields).created)).toBe(isLegal);
      if (!isLegal) return;
      sent++;
      if (topic === "draft") firstDraft ||= sent;
      for (const each of ROLES) if (each !== sender) mail[each].sent.push(sent);
      if (sender !== "user" && topic !== "assign" && topic !== "capabilities") {
        mail[sender].acknowledged = mail[sender].given;
      }
    }

    function handOff(role) {
      const old = handles[role];
      const { collaboration } = offerSeat(store, id, { agent: "user", seat: role });
      handles[role] = claimSeat(store, collaboration.seats[role].token, box.cwd).handle;
      mail[role].given = mail[role].acknowledged;
      expect(() => send(site, id, old, "abandon", {})).toThrow("passed to a successor");
    }

    for (const step of sequence) {
      const { act, sender, topic, role } = step;
      if (act === "due") move(...model.due, step);
      if (act === "any") move(sender, topic, step);
      if (act === "fail") move(role, "failure", step);
      if (act === "look" || act === "ack") await look(role, act === "ack" ? mail[role].given : undefined);
      if (act === "handoff" && !["ended", "abandoned"].includes(model.phase)) handOff(role);

      const now = load(store, id);
      expect([now.state.phase, now.messages.length]).toEqual([model.phase, sent]);
      const shown = JSON.stringify([viewOf(now), now.messages.map((message) => messageView(now, message))]);
      expect(shown.includes("SEALED")).toBe(firstDraft > 0 && !isBlind());
      visited.add(model.phase);
    }
    for (const role of ROLES) await look(role);
  }

  const modes = fc.constantFrom("full", "full", "review");
  await fc.assert(fc.asyncProperty(modes, steps, play), { seed: 9, numRuns: 80 }).finally(() => store.close());
  expect(visited.size).toBe(13);
});

function isRecorded(attempt: () => boolean) {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

test("a task list that was written out reads back the same", () => {
  const line = fc.stringMatching(/^[a-z1-9#*-]\S{0,9}( \S{1,9}){0,3}$/);
  const tasks = fc.array(fc.record({ title: line, criteria: fc.array(line, { minLength: 1 }) }), { minLength: 1 });
  const readsBack = (list) => {
    const numbered = list.map((task, index) => ({ id: index + 1, ...task }));
    expect(parseTasks(formatTasks(numbered))).toEqual(numbered);
  };
  fc.assert(fc.property(tasks, readsBack), { seed: 9 });
});
