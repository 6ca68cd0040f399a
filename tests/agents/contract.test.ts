// What every registered agent must do, as far as its profile claims to.

import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as fc from "fast-check";
import { valueAt } from "../../src/agents/config/dialect.ts";
import { findTranscripts, locateTranscript, readerOf } from "../../src/agents/history.ts";
import { EVENT_NAMES } from "../../src/agents/hooks/events.ts";
import { AGENTS, agentsWith } from "../../src/agents/registry.ts";
import { UsageError } from "../../src/base/errors.ts";
import { fence } from "../../src/base/fence.ts";
import { CLEARED_VARIABLES } from "../../src/base/runtime-variables.ts";
import { holders, PATIENT, said, settle } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { clientNamed, machine, snapshot } from "./machine.ts";
import { sampleOf } from "./sample.ts";
import { happened, readAll, said as spoken } from "./transcripts/reading.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4)}`;

const byName = (agents) => agents.map((agent) => [agent.name, agent]);

test("no two agents have one name", () => {
  expect(new Set(AGENTS.map(({ name }) => name)).size).toBe(AGENTS.length);
});

describe.each(byName(agentsWith("server")))("the server of %s", (name, agent) => {
  const fileOf = (user) => relative(user.home, agent.server.file(user.env));

  test("gets its entry once, and uninstall leaves no file or folder behind", async () => {
    const { serverFile, serverConfig } = await sampleOf(name);
    const user = machine();
    user.setup(name);
    if (process.platform === "linux") expect(fileOf(user)).toBe(serverFile);
    // Some agents keep their hooks in the same file.
    expect({ ...user.parsed(fileOf(user)), hooks: undefined }).toEqual(serverConfig);
    const installed = snapshot(user.home);
    expect(user.setup(name)[0].changes).toEqual([]);
    expect(snapshot(user.home)).toEqual(installed);
    user.uninstall();
    expect(user.snapshot()).toEqual({});
  });

  test("keeps comments, and edits made after setup", () => {
    const user = machine();
    const original = fileOf(user).endsWith(".toml")
      ? '# mine\ntheme = "dark" # why\n'
      : '{\n    // mine\n    "theme": "dark" // why\n}\n';
    user.write({ [fileOf(user)]: original });
    user.setup(name);
    user.write({ [fileOf(user)]: user.read(fileOf(user)).replace("dark", "light") });
    user.uninstall();
    expect(user.read(fileOf(user))).toBe(original.replace("dark", "light"));
  });

  test("is left alone when its config does not parse", () => {
    const user = machine();
    user.write({ [fileOf(user)]: "{ not = valid" });
    const before = snapshot(user.home);
    expect(user.setup(name)[0].error).toContain(`${agent.server.file(user.env)} does not parse`);
    expect(user.uninstall().filter((outcome) => outcome.error)).toEqual([]);
    expect(snapshot(user.home)).toEqual(before);
  });

  test("is told of a home and models that are not the default, until they are again", () => {
    const user = machine();
    const variables = { MOORLINE_HOME: join(user.home, "elsewhere"), MOORLINE_MODELS: join(user.home, "models") };
    const entry = () => valueAt(user.parsed(fileOf(user)), [...agent.server.table, "moorline"]);
    Object.assign(user.env, variables);
    user.setup(name);
    expect(entry().env ?? entry().environment).toEqual({ ...CLEARED_VARIABLES, ...variables });
    Object.assign(user.env, { MOORLINE_HOME: "", MOORLINE_MODELS: "" });
    expect(user.setup(name)[0]).toMatchObject({
      changes: [],
      notices: expect.arrayContaining([expect.stringContaining("own store")]),
    });
    Object.assign(user.env, { MOORLINE_HOME: "~/.moorline", MOORLINE_MODELS: "~/.moorline/models" });
    user.setup(name);
    expect(entry().env ?? entry().environment).toEqual(CLEARED_VARIABLES);
  });
});

describe.each(byName(agentsWith("folder")))("the folder of %s", (_name, agent) => {
  test("is moved by no variable but those that the profile lists", () => {
    const read = new Set();
    const env = new Proxy({}, { get: (_, variable) => void read.add(variable) });
    agent.folder(env);
    agent.history?.folders(env, []);
    expect(read).toEqual(new Set(["HOME", ...(agent.folderVariables ?? [])]));
  });
});

const WIRES = await Promise.all(agentsWith("loadWire").map(async ({ name, loadWire }) => [name, await loadWire()]));

describe.each(WIRES)("the hooks of %s", (name, wire) => {
  // An agent may have no hooks but those that it borrows.
  const host = clientNamed(name).hooks ? name : clientNamed(name).borrowedHooks.from[0].name;
  const installed = clientNamed(host).hooks;
  /** Runs the hook as the agent would, once `setup` has installed it. */
  function runHook(env: Record<string, string>, payload: object) {
    const text = readFileSync(installed.userFile(env), "utf8");
    const { program, args } = JSON.parse(/^const HOOK = (.*);$/m.exec(text)?.[1] ?? "{}");
    const words = program ? [program, ...args] : ["sh", "-c", installed.layout.find(Bun.JSONC.parse(text))[0].command];
    return Bun.spawnSync(words, { env, stdin: Buffer.from(JSON.stringify(payload)) });
  }
  const FACTS = { id: "one", cwd: "/work/app", prompt: "Why?", file: "/work/app/a.ts" };

  test("each event is translated into ours", async () => {
    const { hooks } = await sampleOf(name);
    const sent = EVENT_NAMES.filter((event) => hooks.payload(event, FACTS));
    expect(sent).not.toBeEmpty();
    for (const event of sent) {
      expect(wire.parse(hooks.payload(event, FACTS))).toMatchObject({
        name: event,
        conversation: FACTS.id,
        cwd: FACTS.cwd,
        ...(event === "prompt" && { prompt: FACTS.prompt }),
        ...(event === "edit" && { editing: [FACTS.file] }),
        ...(event === "failure" && { failure: { command: "make", output: "error: no rule" } }),
      });
    }
  });

  test("setup registers only events that the wire knows", async () => {
    const { hooks } = await sampleOf(name);
    const known = EVENT_NAMES.flatMap((event) => hooks.payload(event, FACTS) ?? []).map((each) => wire.parse(each));
    expect(known.map(({ wireName }) => wireName)).toEqual(
      expect.arrayContaining((host === name && installed.layout?.events) || []),
    );
  });

  test("any JSON in a payload's fields gives an event, nothing or a clear error", async () => {
    const { hooks } = await sampleOf(name);
    for (const payload of EVENT_NAMES.flatMap((event) => hooks.payload(event, FACTS) ?? [])) {
      const fields = Object.fromEntries(Object.keys(payload).map((field) => [field, fc.jsonValue()]));
      const check = (spoilt: object) => {
        try {
          wire.parse({ ...payload, ...spoilt });
        } catch (error) {
          expect(error).toBeInstanceOf(UsageError);
        }
      };
      fc.assert(fc.property(fc.record(fields, { requiredKeys: [] }), check), { seed: 1, numRuns: 40 });
    }
  });

  if (installed.layout && !installed.trust) {
    test("a missing executable fails no hook", async () => {
      const user = machine();
      user.setup(host, { program: [join(user.home, "gone", "moorline")] });
      const run = runHook({ ...user.env, PATH: "/usr/bin:/bin" }, (await sampleOf(name)).hooks.payload("edit", FACTS));
      expect([run.exitCode, run.stdout.toString()]).toEqual([0, ""]);
    });
  }

  test("hooks move between scopes, doctor misses them when they are gone, and uninstall leaves nothing", async () => {
    const user = machine();
    const bare = snapshot(user.project);
    const stateOfHooks = async () => (await user.doctor()).find((finding) => finding.name.endsWith(" hooks")).level;
    user.setup(host);
    user.setup(host, { hooks: "project" });
    const userFile = installed.userFile(user.env);
    expect(existsSync(userFile) ? readFileSync(userFile, "utf8") : "").not.toContain("--client");
    const projectFile = installed.projectFile(user.project);
    const text = readFileSync(projectFile, "utf8");
    if (!installed.trust) expect(await stateOfHooks()).toBe("OK");
    rmSync(projectFile);
    expect(await stateOfHooks()).toBe("WARN");
    writeFileSync(projectFile, text);
    user.uninstall();
    expect([user.snapshot(), snapshot(user.project)]).toEqual([{}, bare]);
  });

  test("the command that setup wrote recalls a note, and records the conversation", async () => {
    const sample = await sampleOf(name);
    const user = await sandbox({ env: PATIENT });
    await user.json(["remember", NOTE, "--kind", "decision"]);
    await user.json(["setup", "--client", host, "--no-model", "--yes"]);
    const fire = (event, facts) => {
      const payload = sample.hooks.payload(event, { cwd: user.cwd, ...facts });
      const run = runHook(user.env, payload);
      expect([run.exitCode, run.stderr.toString()]).toEqual([0, ""]);
      return () => sample.hooks.contextIn(run.stdout.toString(), payload);
    };

    const injecting = ["start", "prompt"].filter((event) => sample.hooks.payload(event, FACTS));
    for (const event of injecting) {
      expect(fire(event, { id: event, prompt: "why are invoices kept in PostgreSQL?" })()).toContain(NOTE);
    }
    if (!sample.transcript) return;
    const talk = sample
      .transcript({ cwd: user.cwd, startedAt: Date.now() })
      .user("Ship on Fridays.")
      .assistant("Noted.");
    fire("turn-end", { id: talk.id, transcript: talk.save(user.userHome) });
    await settle(user);
    expect(said(user)).toEqual(["user: Ship on Fridays.", "assistant: Noted."]);
    expect((await user.json(["sessions", "show", talk.id])).client).toBe(name);
  });
});

describe.each(byName(agentsWith("history")))("the transcripts of %s", (name, { history, title }) => {
  const start = async (cwd = tempFolder()) => (await sampleOf(name)).transcript({ cwd });
  const lacks = async (what) => (await sampleOf(name)).lacks?.includes(what) === true;

  test("are found where the agent keeps them, each under a key of its own", async () => {
    const HOME = tempFolder();
    const talks = [(await start()).user("One"), (await start()).user("Three")];
    const projects = talks.map(({ cwd }) => cwd);
    expect(findTranscripts(name, { HOME }, projects)).toEqual([]);
    const paths = talks.map((talk) => talk.save(HOME));
    const found = findTranscripts(name, { HOME }, projects);
    expect(found.map(({ path }) => path).sort()).toEqual(paths.toSorted());
    expect(new Set(found.map(({ key }) => key)).size).toBe(2);
    expect(paths.map((path) => locateTranscript(name, path))).toEqual(paths);
    for (const [index, path] of paths.entries()) expect(talks[index].id).toStartWith(history.idOf(path) || "(none)");
  });

  test("give the words, the commands, the edits and the tokens, and nothing that a hook injected", async () => {
    const talk = (await start()).injected(fence(NOTE)).user("Fix it").command("make", "error: no rule", 2);
    const file = join(talk.cwd, "a.ts");
    const read = await readAll(name, talk.injected(fence(NOTE)).edit(file).assistant("Fixed.").save(tempFolder()));
    expect(read.conversation).toMatchObject({ client: name, id: talk.id, cwd: talk.cwd });
    expect(spoken(read.turns)).toEqual(["user: Fix it", "assistant: Fixed."]);
    expect(JSON.stringify(read)).not.toContain(NOTE);
    expect(read.batches.every(({ responses }) => responses.length === 0)).toBe(await lacks("tokens"));
    if (await lacks("tools")) return;
    expect(happened(read.events)).toMatchObject([
      { kind: "command", command: "make", failed: true, error: "error: no rule" },
      { kind: "edit", path: file, failed: false },
    ]);
  });

  test("read the same from their archive", async () => {
    const talk = (await start()).user("Fix it").command("make", "error: no rule", 2).assistant("Fixed.");
    const read = await readAll(name, talk.save(tempFolder()));
    const again = await (await readerOf(name)).readArchive(read.archive.map(({ json }) => json));
    const essentials = ({ turns, events }) => [turns.map(({ sourceId, text }) => [sourceId, text]), happened(events)];
    expect(essentials(again)).toEqual(essentials(read));
  });

  test("keep nothing that a secret file holds", async () => {
    const talk = (await start()).user("Look").command("cat .env", "REGION=Zanzibarqx", 0);
    expect(JSON.stringify(await readAll(name, talk.save(tempFolder())))).not.toContain("Zanzibarqx");
  });

  test("are read on from a cursor, with the ids of a reading from the start", async () => {
    const home = tempFolder();
    const talk = (await start()).user("Go").assistant("Done.");
    const first = await readAll(name, talk.save(home));
    const path = talk.user("Go").save(home);
    const second = await readAll(name, path, { cursor: first.cursor });
    const { turns } = await readAll(name, path);
    expect([...first.turns, ...second.turns]).toEqual(turns);
    expect(new Set(turns.map(({ sourceId }) => sourceId)).size).toBe(3);
    expect((await readAll(name, path, { cursor: second.cursor })).turns).toEqual([]);
  });

  test("have no id from which a secret could be guessed", async () => {
    const home = tempFolder();
    const talk = (await start()).user("Ask <private>Zanzibar</private>.").command("echo Zanzibar", "", 0);
    talk.assistant("Zanzibar knows.");
    const idsOf = async () => {
      const { conversation, archive } = await readAll(name, talk.save(home));
      return [conversation.id, ...archive.map(({ sourceId }) => sourceId)];
    };
    const before = await idsOf();
    const swap = (holder: object) => {
      for (const [key, value] of Object.entries(holder)) {
        if (typeof value === "string") holder[key] = value.replaceAll("Zanzibar", "Tashkent");
        else if (value && typeof value === "object") swap(value);
      }
    };
    swap(talk);
    expect(await idsOf()).toEqual(before);
    expect(JSON.stringify(await readAll(name, talk.save(home)))).toContain("Tashkent knows.");
  });

  test("have no occupancy before they exist", async () => {
    expect(await (await readerOf(name)).occupancy(join(tempFolder(), "missing"))).toBeUndefined();
  });

  test("keep nothing of a conversation that was purged, though it goes on", async () => {
    const user = await sandbox({ env: PATIENT });
    const talk = (await start(user.cwd)).user("Ask Zanzibarqx.").command("make Zanzibarqx", "error: Zanzibarqx", 2);
    talk.assistant("Zanzibarqx knows.").save(user.userHome);
    await user.json(["import", "--from", name, "--wait"]);
    await user.json(["forget", "--session", talk.id, "--purge", "--yes"]);
    talk.user("Ask Zanzibarqx again.").save(user.userHome);
    await user.json(["import", "--from", name, "--wait"]);
    expect(await holders(user, "Zanzibarqx")).toEqual([]);
  });

  test("are backfilled once, without their secrets or any repeat of a private word", async () => {
    const user = await sandbox({ env: PATIENT });
    const talk = (await start(user.cwd)).user(`Deploy with ${TOKEN} for <private>Zanzibarqx</private>.`);
    talk.command("echo Zanzibarqx", TOKEN, 0).assistant("Deployed for Zanzibarqx.").save(user.userHome);
    expect((await user.json(["import", "--list"])).transcripts).toEqual([{ source: name, files: 1 }]);
    const report = await user.json(["import", "--from", name, "--wait"]);
    expect(report).toMatchObject({ transcripts: 1, summary: expect.stringContaining(title) });
    expect(said(user)).toContainEqual(expect.stringContaining("assistant: Deployed for"));
    expect([...(await holders(user, TOKEN)), ...(await holders(user, "Zanzibarqx"))]).toEqual([]);
    expect(await user.json(["import", "--from", name])).toMatchObject({ transcripts: 0, unchanged: 1 });
  });
});
