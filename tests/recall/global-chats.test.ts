import { expect, test } from "bun:test";
import { join } from "node:path";
import { agent, CLIENTS, PATIENT, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const QUESTION = "How should the reminder service schedule the insulin dosage alerts?";
const NOTE = "The reminder service must schedule insulin dosage alerts in local time.";
/** Only what belongs to no project holds this word. */
const TELLTALE = "diabetes";

/** Imports a claude.ai export from inside the project, and a diary entry and a fact that have no project either. */
async function importChats(user: Sandbox, flags: string[] = []) {
  const chat_messages = [
    { uuid: "a", sender: "human", text: `With my ${TELLTALE}, how should I schedule the insulin dosage alerts?` },
    { uuid: "b", sender: "assistant", text: `For ${TELLTALE}, schedule insulin dosage alerts as a reminder at meals.` },
  ];
  writeFiles(user.root, {
    "export/conversations.json": JSON.stringify([{ uuid: "c", name: "Health", chat_messages }]),
    "export/memories.json": JSON.stringify([
      { conversations_memory: `Has ${TELLTALE}, and wants a reminder service to schedule insulin dosage alerts.` },
    ]),
    "export/projects.json": JSON.stringify([
      { uuid: "p", name: "Care", docs: [{ filename: "plan", content: `Insulin dosage alerts for ${TELLTALE}.` }] },
    ]),
  });
  await user.json(["import", join(user.root, "export"), ...flags]);
}

test.each([false, true])("global chats are found by a search, and never injected (model: %p)", async (model) => {
  const user = await sandbox({ model, env: PATIENT });
  const note = await user.json(["remember", NOTE, "--global"]);
  await importChats(user);
  await user.json(["remember", `Set the insulin dosage alerts for my ${TELLTALE}.`, "--kind", "diary", "--global"]);
  const { hits } = await user.json(["search", TELLTALE]);
  const chats = hits.filter(({ text }) => text.includes(TELLTALE));
  expect(chats.map(({ kind }) => kind).sort()).toEqual(["diary", "message", "message", "note", "page"]);
  for (const { id } of chats) {
    await user.json(["pin", id]);
    await user.json(["link", id, note.id, "--type", "contradicts"]);
    await user.json(["fact", "add", "insulin", "treats", `${TELLTALE} ${id}`, "--global", "--entry", id]);
  }
  await settle(user);

  for (const client of CLIENTS) {
    const session = agent(user, client);
    const injected = (await session.start()) + (await session.prompt(QUESTION));
    expect(injected).toContain(NOTE);
    expect(injected).not.toContain(TELLTALE);
  }
  const { call } = await user.mcp();
  for (const input of [{ task: QUESTION }, { task: "paint the shed" }, { files: ["insulin.ts"] }, {}]) {
    const { text } = await call("context", input);
    expect(text).toContain(NOTE);
    expect(text).not.toContain(TELLTALE);
  }
  const { sources } = await user.json(["ask", QUESTION]);
  expect(sources.some(({ text }) => text.includes(TELLTALE))).toBeTrue();
});

test("a chat export that the user put in a project is recalled there", async () => {
  const user = await sandbox({ env: PATIENT });
  await importChats(user, ["--project", "."]);
  expect(await agent(user, "claude").prompt(QUESTION)).toContain(TELLTALE);
});
