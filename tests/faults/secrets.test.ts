import { expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pair } from "../collab/pair.ts";
import { serveDashboard } from "../dashboard/browser.ts";
import { agent, CLIENTS, PATIENT, settle } from "../hooks/agent.ts";
import { fakeProvider, userOf } from "../llm/servers.ts";
import { approve } from "../support/approving.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { hex, mixed, TOKENS, upper } from "../support/secrets.ts";
import { writeFiles } from "../support/temp.ts";

const SECRETS = [
  ...Object.values(TOKENS).map(([sample]) => sample),
  `postgres://app:${mixed(16)}@db/app`,
  `DB_PASSWORD=${mixed(16)}`,
  `Authorization: Bearer ${hex(32)}`,
  ["-----BEGIN", `PRIVATE KEY-----\n${mixed(64)}\n${mixed(64)}\n-----END`, "PRIVATE KEY-----"].join(" "),
];
/** Every secret holds one of these. The keyword index would have it in lower case. */
const TRACE = new RegExp([mixed, hex, upper].map((fill) => fill(8)).join("|"), "i");

/** All the secrets, after a word by which to tell that the rest of the text got in. */
const planted = (door: string) => `${door} was set up with\n${SECRETS.join("\n")}\n`;
let drawn = 0;
/** For a field that is too short for all of them. */
const one = () => SECRETS.filter((secret) => secret.length < 120)[drawn++ % 30];

/** Where a secret is: in any file under the home or the folders, in the compressed archive, or in an export. */
async function leaks(box: Sandbox, ...folders: string[]) {
  await settle(box);
  await box.json(["backup"]);
  await box.json(["export", "--all", "--vault", join(box.root, "vault")]);
  const places = new Map<string, string>();
  for (const cwd of [box.home, join(box.root, "vault"), ...folders]) {
    expect(existsSync(cwd)).toBe(true);
    for (const path of new Bun.Glob("**/*").scanSync({ cwd, dot: true, absolute: true })) {
      places.set(
        path,
        path + (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "latin1") : ""),
      );
    }
  }
  places.set(
    "the archive",
    box
      .sql("SELECT zstd FROM archive")
      .flat()
      .map((block) => Bun.zstdDecompressSync(block))
      .join(),
  );
  places.set("the keywords", box.sql("SELECT DISTINCT term FROM keyword_postings").join());
  places.set("the export", (await box.run(["export", "--all"])).stdout);
  return [...places].flatMap(([place, text]) => {
    const at = text.search(TRACE);
    return at < 0 ? [] : `${place}: ${JSON.stringify(text.slice(Math.max(0, at - 60), at + 12))}`;
  });
}

function expectStored(box: Sandbox, ...doors: string[]) {
  const stored = box.sql("SELECT text FROM entries").join();
  expect(doors.filter((door) => !stored.includes(`${door} was set up`))).toEqual([]);
}

test("each of the planted secrets would be seen", async () => {
  expect(SECRETS.filter((secret) => TRACE.test(secret)).length).toBe(SECRETS.length);
  expect(SECRETS.length).toBeGreaterThanOrEqual(20);
  const box = await sandbox();
  await box.json(["remember", `No rule knows ${mixed(12)}`]);
  expect((await leaks(box)).join()).toMatch(/memory\.sqlite3.*the keywords.*the export/s);
});

test("none stays that came by a command, a tool or the dashboard, nor goes out to a team or a remote", async () => {
  const box = await sandbox();
  box.commit({ "README.md": "# Shop" });
  const labels = ["--tag", "--topic", "--key", "--source", "--verify"].flatMap((flag) => [flag, one()]);
  const { id } = await box.json(["remember", planted("remember"), ...labels]);
  const other = (await box.json(["remember", "plain"])).id;
  await box.json(["revise", other, planted("revise"), "--tag", one(), "--topic", one()]);
  await box.json(["link", id, other, "--reason", one()]);
  await box.json(["fact", "add", one(), one(), one(), "--subject-type", one(), "--object-type", one()]);
  await box.json(["compact", "-", "--save", "--task", one()], { stdin: planted("compact") });
  await box.json(["task", one(), "--phase", "review"]);
  await box.json(["project", "rename", "project", one()]);

  const { call } = await box.mcp();
  await call("remember", { text: planted("tool"), tags: [one()] });
  await call("remember", { text: planted("map"), kind: "map", key: one() });
  await call("relate", { subject: one(), predicate: "opens", object: one() });
  for (const [name, field] of [
    ["search", "query"],
    ["context", "task"],
    ["get", "id"],
    ["code", "query"],
  ]) {
    await call(name, { [field]: planted("query") });
  }
  await using dashboard = await serveDashboard(box);
  await fetch(`${dashboard.url}api/remember`, { method: "POST", body: JSON.stringify({ text: planted("dashboard") }) });

  expectStored(box, "remember", "revise", "compact", "tool", "dashboard");
  const remote = join(box.root, "memory.git");
  box.git(["init", "-q", "--bare", remote]);
  await box.json(["sync", remote]);
  await box.json(["share", other]);
  expect(box.git(["log", "-p", "moorline"], remote)).toContain("revise was set up");
  expect(box.git(["log", "-p", "moorline"], remote)).not.toMatch(TRACE);
  expect(await leaks(box, join(box.cwd, ".moorline"))).toEqual([]);
});

test("none stays that came by a conversation", async () => {
  const box = await sandbox({ env: { ...PATIENT, MOORLINE_KEEP_REASONING: "true" } });
  for (const client of CLIENTS) {
    const talk = agent(box, client);
    await talk.prompt(planted(`${client} prompt`));
    talk.now().reasoning(planted("reasoning")).command(planted("command"), planted("output"), 1);
    talk
      .now()
      .edit(`${box.cwd}/a.ts`, planted("error"))
      .mcp("vault", "read", { key: planted("input") }, planted("result"));
    talk.now().compact(planted("summary"));
    await talk.stop(planted(`${client} reply`));
    await box.run(["hook", "--client", client], { stdin: `{"prompt": "${planted("a broken payload")}` });
  }
  expectStored(box, ...CLIENTS.flatMap((client) => [`${client} prompt`, `${client} reply`]));
  expect(await leaks(box)).toEqual([]);
});

test("none stays that came by an import, the working tree, a team's note or another home", async () => {
  const box = await sandbox();
  const elsewhere = await sandbox();
  const source = `// ${one()}\nimport "https://u:${mixed(16)}@example.invalid/a.js";\nexport function connect(key = "${one()}") {}\n`;
  box.commit({
    "setup.md": `# ${one()}\n${planted("file")}`,
    "connect.ts": source,
    ".moorline/team.md": `---\ntags: ["${one()}"]\n---\n${planted("team")}`,
    ".moorline/broken.md": `---\nkind: ${one()}\n---\nbroken`,
  });
  box.git(["remote", "add", "origin", `https://user:${mixed(16)}@example.invalid/shop.git`]);
  await box.json(["index"]);
  await box.json(["remember", "`connect` in connect.ts opens the pool"]);
  writeFiles(box.cwd, { "connect.ts": source.replace("{}", `{ return "${one()}" }`) });
  await box.run(["check"]);

  const fields = Object.fromEntries(
    ["source", "speaker", "session", "author", "topic", "key", "project", "branch"].map((name) => [name, one()]),
  );
  await box.importLines([{ text: planted("line"), tags: [one()], ...fields }]);
  const chat = { uuid: "c", name: one(), chat_messages: [{ uuid: "m", sender: "human", text: planted("chat") }] };
  writeFiles(box.root, {
    "conversations.json": JSON.stringify([chat]),
    "notes/a.md": `---\ntitle: "${one()}"\n---\n${planted("markdown")}`,
  });
  for (const path of ["conversations.json", "notes"]) await box.json(["import", join(box.root, path)]);

  // A machine whose Moorline did not know these kinds.
  await elsewhere.json(["remember", "placeholder", "--global"]);
  elsewhere.sql(`UPDATE entries SET text = '${planted("remote")}'`);
  elsewhere.sql(`UPDATE revisions SET content = json_set(content, '$.text', '${planted("remote")}')`);
  await box.run(["import", "-"], { stdin: (await elsewhere.run(["export", "--all"])).stdout });

  expectStored(box, "file", "team", "line", "chat", "markdown", "remote");
  expect(await leaks(box)).toEqual([]);
});

test("none stays that came by a collaboration, a command's output, a proof or a language model", async () => {
  const { box, claude } = await pair("full", planted("task"));
  await claude.call("handoff", { text: one() });
  await claude.send("draft", { text: planted("plan") });

  writeFiles(box.root, { "secrets.txt": planted("output") });
  const command = `cat ${join(box.root, "secrets.txt")}; false`;
  await box.json(["remember", "The keys are in place", "--verify", command]);
  await approve(box, command);
  await box.run(["verify"]);
  expect(box.sql("SELECT output FROM command_runs").join()).toContain("[redacted");

  using app = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(planted("app"), { status: 500 }) });
  writeFiles(box.root, { "proof.toml": `[[api]]\nname = "${one()}"\npath = "/?key=${one()}"\ncontains = "${one()}"` });
  await box.run(["proof", app.url.origin, "--contract", join(box.root, "proof.toml")]);
  expect(box.sql("SELECT count(*) FROM proof_runs")).toEqual([[1]]);

  using fake = fakeProvider();
  fake.otherwise = () => planted("model");
  await userOf(fake, "none", box);
  box.commit({ "src/keys.ts": `export function keys() {\n  return \`${planted("source")}\`;\n}\n` });
  await box.run(["pages", "update", "--yes"]);
  await box.run(["ask", `are the keys in place? ${one()}`]);
  expect(fake.heard.length).toBeGreaterThan(1);
  expect(JSON.stringify(fake.heard)).not.toMatch(TRACE);

  expect(box.sql("SELECT payload FROM collab_messages").join()).toContain("plan was set up");
  expectStored(box, "model");
  expect(await leaks(box)).toEqual([]);
});
