import { expect, test } from "bun:test";
import { pair } from "./pair.ts";

test("a wait wakes when the other agent moves, and its server answers meanwhile", async () => {
  const { head, claude, codex } = await pair();
  expect((await claude.call("wait", { seconds: 1 })).text).toContain("Not your turn yet");
  const waiting = claude.call("wait");
  expect((await claude.server.call("collab_status")).text).toContain("review_fix");
  const sending = codex.call("send", { topic: "review_fix", head, wait: true });
  expect((await waiting).text).toMatch(/^Your turn.*review_fix from codex/s);
  await claude.send("abandon");
  expect((await sending).text).toMatch(/^Sent review_fix.*is abandoned/s);
});

test("a message is given again, even after a kill, until it is acknowledged", async () => {
  const { agent, claude, codex } = await pair();
  await claude.send("capabilities", { text: "browser: drives Chromium" });
  expect(await codex.look()).toContain("drives Chromium");
  process.kill(codex.server.pid, "SIGKILL");
  const restarted = await agent("codex");
  expect(await restarted.look()).toContain("drives Chromium");
  expect(await restarted.look({ ack: 2 })).toContain("has not been given");
  expect(await restarted.look({ ack: 1 })).not.toContain("drives Chromium");
});

test("a token works once, and the old holder is refused even in the middle of a wait", async () => {
  const { box, id, agent, claude, codex } = await pair("full");
  await codex.send("draft", { text: "Sum the rows." });
  const waiting = codex.call("wait");
  const offer = await claude.call("handoff", { seat: "codex", text: "The draft is in." });
  expect(await claude.call("handoff", { seat: "codex" })).toEqual(offer);
  const token = /token (\w+)/.exec(offer.text)[1];

  const claim = await box.json(["collab", "handoff", "--token", token]);
  expect(claim).toMatchObject({ id, agents: [{ handoffs: 0 }, { handoffs: 1, checkpoint: "The draft is in." }] });
  expect(await waiting).toEqual({ isError: true, text: expect.stringContaining("passed to a successor") });
  expect(await codex.refused("abandon")).toContain("passed to a successor");
  expect((await codex.call("handoff")).isError).toBe(true);
  expect((await codex.call("handoff", { token })).text).toContain("already used");
  expect(await (await agent(claim.agent)).send("abandon")).toContain("abandoned");
});

test("a wait that was cancelled is given nothing", async () => {
  const { box, id, claude, codex } = await pair("full");
  const delivered = () => box.sql(`SELECT max(delivered) FROM collab_seats WHERE collaboration = '${id}'`)[0][0];
  await codex.send("draft", { text: "Sum the rows." });
  box.git(["switch", "-qc", "other"]);
  const other = await box.json(["collab", "start", "Another task", "--mode", "full"]);
  await codex.send("draft", { id: other.id, text: "Wait." });

  const cancel = new AbortController();
  const request = { name: "collab_wait", arguments: { id, agent: "codex" } };
  const waiting = codex.server.client.callTool(request, undefined, cancel).catch(String);
  await codex.server.call("collab_status");
  cancel.abort();
  expect(await waiting).toContain("abort");
  await codex.server.call("collab_status");
  await claude.send("abandon");
  // This wait looks ten times on the same event loop, so the cancelled one would have looked too.
  expect((await codex.call("wait", { id: other.id, seconds: 1 })).text).toContain("Not your turn yet");
  expect(delivered()).toBe(0);

  await codex.look();
  expect(delivered()).toBeGreaterThan(0);
});
