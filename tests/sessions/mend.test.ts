import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import mendMessages from "../../assets/migrations/016-mend-messages.sql" with { type: "text" };
import { textOf } from "../../src/agents/transcripts/json.ts";
import { derivedId } from "../../src/base/ids.ts";
import { archiveRows } from "../../src/knowledge/sessions/archive.ts";
import { ensureConversation } from "../../src/knowledge/sessions/conversations.ts";

import { parseFacts } from "../../src/knowledge/sessions/ledger-facts.ts";
import { ensurePlace } from "../../src/knowledge/sessions/placing.ts";
import { openStore } from "../../src/store/db/store.ts";
import { insertEntries } from "../../src/store/entries/rows.ts";
import { assertSound } from "../faults/soundness.ts";
import { holders, PATIENT, said } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, PREAMBLE, planPrompt } from "../support/transcripts.ts";

const timeOf = (row: Record<string, unknown> | undefined) => Date.parse(String(row?.timestamp));

/** Stores a conversation as 0.1.0 did: each row's text as it stands, and nothing from results or the queue. */
async function recordedBefore(build: (start: ClaudeTranscript) => ClaudeTranscript) {
  const user = await sandbox({ env: PATIENT });
  await user.json(["remember", "A note."]);
  const built = build(new ClaudeTranscript({ cwd: user.cwd }));
  const path = built.save(user.userHome);
  using store = openStore(user.home, "write");
  const { id: session, rows } = built;
  const { project, root } = ensurePlace(store, user.cwd);
  store.write(() => {
    ensureConversation(store, { id: session, client: "claude", project, root, parent: null });
    let promptId = "";
    for (const row of rows.filter(({ uuid }) => uuid)) {
      promptId = String(row.promptId ?? promptId);
      const source = `claude:${row.uuid}`;
      const text = textOf((row.message as { content: unknown }).content);
      const id = text ? derivedId(source) : derivedId("trace", promptId, null);
      const origin = { project, session, source, speaker: String(row.type), created_at: timeOf(row) };
      if (text) insertEntries(store, [{ id, kind: "message", text, ...origin }]);
      archiveRows(store, session, [{ owners: [id], json: JSON.stringify(row) }]);
    }
    const ledger = JSON.stringify({ ...parseFacts(null), goal: [{ from: "", at: 1, text: PREAMBLE.slice(0, 60) }] });
    const sql = "UPDATE conversations SET path = ?, ledger = ?, first_at = ?, last_at = ?, bytes = 1";
    store.run(sql, path, ledger, timeOf(rows.find(({ uuid }) => uuid)), timeOf(rows.findLast(({ uuid }) => uuid)));
  });
  return { user, built, path };
}

async function upgrade(user: Sandbox) {
  {
    using store = openStore(user.home, "write");
    store.write(() => store.db.run(mendMessages));
  }
  await user.json(["drain"]);
  expect(user.sql("SELECT error FROM jobs WHERE kind = 'mend'")).toEqual([]);
  assertSound(user, ["A note."]);
  return said(user).filter((line) => !line.startsWith("tools:"));
}

const idOf = (user: Sandbox, words: string) =>
  String(user.sql(`SELECT id FROM entries WHERE kind = 'message' AND text LIKE '%${words}%'`));

const work = (start: ClaudeTranscript) =>
  start
    .user(`${PREAMBLE}\n\nFix the invoice rounding.`)
    .assistant("I will install a library.")
    .refused("Bash", { command: "npm i decimal" }, "No new dependencies.")
    .userRow("Tool loaded.")
    .queue("enqueue", "And never amend.")
    .queue("remove")
    .assistant("Done by hand.")
    .user(planPrompt("# Refunds\n\nRound them too."))
    .assistant("Refunds are done.");

const MENDED = [
  "user: Fix the invoice rounding.",
  "assistant: I will install a library.",
  "user: No new dependencies.",
  "user: And never amend.",
  "assistant: Done by hand.",
  "plan: # Refunds\n\nRound them too.",
  "assistant: Refunds are done.",
];

test.each(["transcript", "archive"])(
  "a conversation is mended from its %s, in order, and only once",
  async (source) => {
    const { user, built, path } = await recordedBefore(work);
    if (source === "archive") rmSync(path);
    // The archive never had the queue.
    const wanted = MENDED.filter((line) => source === "transcript" || !line.includes("amend"));
    expect(await upgrade(user)).toEqual(wanted);
    const { ledger } = await user.json(["sessions", "show", built.id]);
    expect(ledger.text).toContain("Goal: Fix the invoice rounding.");
    expect(await user.found("Workbench")).toEqual([]);
    expect(await user.found("by hand", ["--in", "sessions"])).toContain("Done by hand.");

    const state = () => user.sql("SELECT seq, id, text FROM entries UNION ALL SELECT 0, '', hex(zstd) FROM archive");
    const once = state();
    await upgrade(user);
    expect(state()).toEqual(once);

    await user.json(["forget", idOf(user, "No new dep"), "--purge", "--yes"]);
    expect(await holders(user, "No new dependencies")).toEqual([]);
  },
);

test("rules are learnt from what mending brings, and not from the client's text", async () => {
  const preamble = "<system_instruction>\nAlways rename the branch first.\n</system_instruction>";
  const { user } = await recordedBefore((start) =>
    start.user(`${preamble}\n\nGo.`).refused("Bash", { command: "git commit --amend" }, "Never amend commits."),
  );
  await upgrade(user);
  expect(user.sql("SELECT text FROM entries WHERE kind = 'preference'")).toEqual([
    [expect.stringContaining("Never amend")],
  ]);
});

test("what was pinned, edited, linked, forgotten or purged stays so", async () => {
  const { user } = await recordedBefore(work);
  const [pinned, edited, forgotten, purged] = ["Tool loaded", "Fix the inv", "Refunds are", "Round them"].map((words) =>
    idOf(user, words),
  ) as [string, string, string, string];
  await user.json(["pin", pinned]);
  await user.json(["link", pinned, idOf(user, "by hand")]);
  await user.json(["revise", edited, "Fix the tax."]);
  await user.json(["forget", forgotten]);
  await user.json(["forget", purged, "--purge", "--yes"]);
  const kept = () =>
    user.sql(`SELECT entries.id, state, pinned, text, (SELECT count(*) FROM revisions WHERE entry = seq),
                (SELECT other.id FROM links JOIN entries AS other ON other.seq = target WHERE links.source = entries.seq)
              FROM entries WHERE id IN ('${pinned}', '${edited}', '${forgotten}') ORDER BY seq`);
  const before = kept();

  expect(await upgrade(user)).toContain("user: No new dependencies.");
  expect(kept()).toEqual(before);
  expect(await holders(user, "Round them too")).toEqual([]);
  expect(await holders(user, "Refunds are done")).toContain("the archive");
});

test("mending brings nothing from a pause, nothing that came later, and no hidden value", async () => {
  const { user, built } = await recordedBefore((start) =>
    start
      .user("Go.")
      .queue("enqueue", "It is for <private>Zanzibar Holdings</private> only.")
      .queue("remove")
      .assistant("Done for Zanzibar.")
      .queue("enqueue", "About the okapi.")
      .queue("remove")
      .assistant("Yes."),
  );
  const at = timeOf(built.rows.find(({ content }) => content === "About the okapi."));
  user.sql(`INSERT INTO exclusions VALUES ('everything', '', 'pause', ${at}, ${at + 1})`);
  built.user("About the narwhal.").save(user.userHome);
  expect(await upgrade(user)).toContainEqual(expect.stringContaining("user: It is for"));
  for (const word of ["Zanzibar", "okapi", "narwhal"]) expect(await holders(user, word)).toEqual([]);
});

test("mending brings the failures and the printed ids that were not kept, once", async () => {
  const { user, built } = await recordedBefore((start) =>
    start.user("Ship it.").command("./ship", "error: no login", 1).command("./login").command("./ship", "Job: 481516"),
  );
  {
    using store = openStore(user.home, "write");
    const origin = { project: ensurePlace(store, user.cwd).project, session: built.id, speaker: "tools" };
    const id = derivedId("trace", built.promptId, null);
    store.write(() => insertEntries(store, [{ id, kind: "message", text: "ran ./ship", ...origin }]));
  }
  await upgrade(user);
  await upgrade(user);
  expect(said(user)).toEqual([
    "user: Ship it.",
    "tools: ran ./ship\nprinted 481516",
    "failure: $ ./ship\n> error: no login\nran ./login\npassed ./ship",
  ]);
});
