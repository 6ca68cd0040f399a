import { sandbox } from "../support/sandbox.ts";

export const TASKS = "1. Refund a part\n- 30 of 100 leaves 70\n2. Refuse too much\n- 101 of 100 throws";

export const planId = (text: string) => Bun.SHA256.hash(text, "hex").slice(0, 8);

/** A repository on the branch `refunds`, one commit ahead of `main`. */
export async function repository() {
  const box = await sandbox();
  box.commit({ "README.md": "# Billing\n" });
  box.git(["switch", "-qc", "refunds"]);
  let commits = 0;
  const commit = () => {
    box.commit({ "refund.ts": `export const version = ${++commits};\n` });
    return box.git(["rev-parse", "HEAD"]);
  };
  return { box, commit, head: commit() };
}

/** A collaboration that has just started. Each agent has a server of its own. */
export async function pair(mode = "review", task = "Refunds may be partial") {
  const { box, commit, head } = await repository();
  const { id } = await box.json(["collab", "start", task, "--mode", mode]);
  async function agent(name: string) {
    const server = await box.mcp(["--tools", "collab"]);
    const call = (tool: string, input = {}) => server.call(`collab_${tool}`, { id, agent: name, ...input });
    const outcome = async (isRefusal: boolean, topic: string, input: object) => {
      const { text, isError } = await call("send", { topic, ...input });
      if (isError !== isRefusal) throw new Error(`${name}'s ${topic} was answered: ${text}`);
      return text;
    };
    return {
      server,
      call,
      send: (topic: string, input = {}) => outcome(false, topic, input),
      refused: (topic: string, input = {}) => outcome(true, topic, input),
      look: async (input = {}) => (await call("wait", { seconds: 0, ...input })).text,
    };
  }
  const [claude, codex] = await Promise.all([agent("claude"), agent("codex")]);
  const status = async () => (await box.json(["collab", "status", id])).collaborations[0];
  async function lock(text = "Keep a running total on the payment.") {
    await claude.send("draft", { text });
    await codex.send("draft", { text: "Sum the refund rows." });
    const plan = planId(text);
    await claude.send("canonical", { plan });
    await codex.send("review", { plan, verdict: "approve" });
    await claude.send("final", { plan });
    return plan;
  }
  return { box, id, commit, head, agent, claude, codex, status, lock };
}
