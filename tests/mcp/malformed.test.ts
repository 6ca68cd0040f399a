import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { leakIn } from "../../src/app/mcp/leaks.ts";
import { sandbox } from "../support/sandbox.ts";

const NOTE = "We use pnpm.";
const NAMESPACE = "ns";

const LEAKED = [
  `${NOTE}</text><parameter name="kind">decision`,
  `${NOTE} </text>\n<parameter name="topic">package managers`,
  `We use pnpm </text><parameter name="kind">decision`,
  `We call it "pnpm"</text>\n<parameter name="tags">["a", "b"]</parameter>\n</invoke>`,
  `Run \`pnpm install\`</content>\n<parameter name="importance">4</parameter>`,
  `${NOTE}</text>\n<parameter name="topic">how we install all of the packages`,
  `${NOTE}</text>\n<parameter name="reason">It is quicker than npm, and it is stricter.</parameter>`,
  `${NOTE}</parameter>\n</invoke>\n</function_calls>`,
  `${NOTE}</${NAMESPACE}:parameter>\n<${NAMESPACE}:parameter name="kind">decision`,
  `${NOTE}</payload>\n</invoke>`,
  `${NOTE}</text>`,
  'We call it "pnpm"</text>',
  `${NOTE}</text>\n<kind>decision</kind>\n<tags>["a"]</tags>`,
  `${NOTE}\n<kind>decision</kind>`,
  `${NOTE}\n<parameter name="kind">decision</parameter>`,
  `${NOTE}\n</parameter>\n<parameter=kind>\ndecision\n</parameter>\n</function>\n</tool_call>`,
  `${NOTE}</arg_value><arg_key>kind</arg_key><arg_value>decision`,
  `${NOTE}</｜DSML｜parameter>\n</｜DSML｜invoke>`,
  `${NOTE}"}<|tool_call_end|>`,
  `${NOTE}</invoke>\n\nI have saved that for you.`,
  `<text>${NOTE}</text>`,
  `<parameter name="text">${NOTE}`,
  `<invoke name="mcp__moorline__remember"><parameter name="text">${NOTE}</parameter></invoke>`,
  `<tool_call>{"name": "remember", "arguments": {"text": "${NOTE}"}}</tool_call>`,
  `${NOTE}", "kind": "decision", "tags": ["a"]}`,
  `${NOTE}', 'kind': 'decision'`,
  `${NOTE}", kind="decision", importance=4)`,
  `${NOTE}\n{"kind": "decision"}`,
  `${NOTE}\nkind: decision\ntags: ["a"]`,
  `{"text": "${NOTE}", "kind": "decision"}`,
  `{'content': '${NOTE}'}`,
  `{"text": "${NOTE}`,
  `[{"type": "text", "text": "${NOTE}"}]`,
  "[object Object]",
  "[object Object],[object Object]",
  " undefined ",
  "null",
  "None",
  "...",
  "{{note}}",
  String.raw`${NOTE}\n\nIt is quicker than npm.`,
  String.raw`To release:\n- tag it\n- push it`,
];

const GENUINE = [
  'Models sometimes leak </text><parameter name="kind"> into the text, so we refuse that.',
  'A call with </text><parameter name="kind">decision in it must be refused by the server.',
  'Bad calls end in `</text><parameter name="kind">decision`',
  'Bad calls look like this:\n```\nWe use pnpm.</text>\n<parameter name="kind">decision\n```',
  'Bad calls hold\n</text><parameter name="kind">decision</parameter>\nand have to be refused.',
  'The leak ("</text><parameter name="kind">") comes from a wrong closing tag.',
  'Claude writes each argument as <parameter name="kind">decision</parameter>',
  "The parser hangs when the stream ends in </invoke>",
  "</invoke> at the start of a chunk confuses the parser.",
  "Stop generating at <|im_end|>",
  'Labels in the chart are drawn as <text x="1">Total</text>',
  'The timeout is set in services.xml.\n<parameter name="timeout">30</parameter>',
  "The consumer's config:\n<topic>orders</topic>",
  "The smallest pom is\n<project><modelVersion>4.0.0</modelVersion></project>",
  'The webhook sends {"id": "a", "text": "hi", "kind": "ping"} on each save.',
  '{"text": "hi"} is all that the webhook needs.',
  'The webhook sends:\n{"text": "hi"}',
  "The toast shows [object Object] when the error is not a string.",
  "undefined is not a function means that the plugin was not loaded.",
  "Every manifest starts alike.\nkind: Deployment",
  "[WIP] The importer is half done.",
  String.raw`The logs are in C:\new\notes, and end in \r\n.`,
  String.raw`Events are split on "\n\n", and lines on \n - never on \r.`,
];

test("a text that holds a part of the call is refused, and a note about such things is saved", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  const { id } = await box.json(["remember", "To be revised."]);
  for (const text of LEAKED) {
    const refusal = { text: expect.stringContaining("Call remember again"), isError: true };
    expect({ sent: text, ...(await call("remember", { text })) }).toEqual({ sent: text, ...refusal });
  }
  expect((await call("revise", { id, text: `${NOTE}</text><parameter name="pin">true` })).isError).toBe(true);
  expect((await call("remember", { text: NOTE, tags: ["a</parameter>"] })).isError).toBe(true);
  expect((await call("search", { query: 'pnpm</query><parameter name="limit">3' })).isError).toBe(true);
  expect((await call("search", { query: "[object Object]" })).isError).toBe(false);

  for (const text of GENUINE) await call("remember", { text });
  const saved = (await box.json(["list", "--limit", "100"])).entries.map(({ text }) => text);
  expect(saved.reverse()).toEqual(["To be revised.", ...GENUINE]);
});

test("what can be meant in only one way is accepted", async () => {
  const box = await sandbox();
  box.commit({ "app/[id].tsx": "export const page = 1;\n" });
  const { client, call } = await box.mcp();
  const cases = [
    [
      { importance: "4", kind: " Decisions", global: "False" },
      { importance: 4, kind: "decision", project: "project" },
    ],
    [
      { global: "true", kind: ["gotcha"], topic: 404 },
      { project: null, kind: "gotcha", topic: "404" },
    ],
    [{ tags: '["a", "b"]' }, { tags: ["a", "b"] }],
    [{ tags: "['a', 'b']" }, { tags: ["a", "b"] }],
    [{ tags: ['["a", "b"]'] }, { tags: ["a", "b"] }],
    [{ tags: "[a, b]" }, { tags: ["a", "b"] }],
    [{ Tag: "a, b" }, { tags: ["a", "b"] }],
    [{ tags: ["a, b", 2026, null] }, { tags: ["a, b", "2026"] }],
    [{ files: "app/[id].tsx" }, { status: "fresh" }],
    [
      { tags: ["null"], key: "null", topic: "undefined", supersedes: "None", kind: "", importance: null, files: "[]" },
      { tags: [], key: null, topic: null, kind: "note", importance: 3 },
    ],
  ];
  const newest = async () => (await box.json(["list", "--limit", "1"])).entries[0];
  for (const [index, [given, stored]] of cases.entries()) {
    await call("remember", { text: `Case ${"ABCDEFGHIJ"[index]}`, ...given });
    expect(await newest()).toMatchObject({ text: `Case ${"ABCDEFGHIJ"[index]}`, ...stored });
  }
  await call("remember", { params: { text: "Nested" } });
  expect((await newest()).text).toBe("Nested");
  await client.callTool({ name: "remember", arguments: '{"text": "Encoded"}' });
  expect((await newest()).text).toBe("Encoded");

  const found = await call("search", { query: "case", limit: "3", allProjects: "yes", in: "Notes" });
  expect(found.text.match(/Case [A-J]/g)).toHaveLength(3);
});

test("the rest is refused with its cause and the parameters, and nothing is stored", async () => {
  const box = await sandbox();
  const { client, call } = await box.mcp();
  for (const [given, cause] of [
    [{ content: NOTE }, 'no parameter called "content"'],
    [{ text: NOTE, metadata: { tags: ["a"] } }, 'no parameter called "metadata"'],
    [{ text: NOTE, tag: "a", tags: ["b"] }, "tags is given twice"],
    [{ text: NOTE, importance: "high" }, "importance"],
    [{ text: NOTE, importance: "2.5" }, "importance"],
    [{ text: NOTE, global: "maybe" }, "global"],
    [{ text: NOTE, kind: "fact" }, "kind must be one of note, decision"],
    [{ text: NOTE, tags: '["a", "b' }, "tags must be a JSON array"],
    [{ text: NOTE, tags: [{ name: "a" }] }, "tags"],
    [{ text: NOTE, files: "a.ts, b.ts" }, "files must be a JSON array"],
    [{ text: { value: NOTE } }, "text"],
    [{ text: ["One.", "Two."] }, "text"],
    [{ text: null }, "text is missing"],
  ]) {
    const { text, isError } = await call("remember", given);
    expect({ isError, text }).toEqual({ isError: true, text: expect.stringContaining(cause) });
    expect(text).toContain("it takes text (required), kind, tags (list)");
  }
  const cutOff = await client.callTool({ name: "remember", arguments: '{"text": "We use' });
  expect(cutOff.content[0].text).toContain("must be a JSON object");
  expect((await box.json(["list"])).total).toBe(0);

  const fact = { action: "Add Fact", subject: "api", predicate: "uses", object: "pnpm" };
  expect((await call("relate", { ...fact, object: "undefined" })).isError).toBe(true);
  expect((await call("relate", { ...fact, action: "facts" })).text).toContain("facts takes no object");
  expect((await call("relate", fact)).text).toContain("Added fact");
});

test("every parameter of every tool is read leniently, and checked for leaks", async () => {
  const { client, call } = await (await sandbox()).mcp(["--tools", "maintenance", "--tools", "collab"]);
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    expect((await call(name, { bogus: 1 })).text).toContain('no parameter called "bogus"');
    for (const [field, { type, enum: choices, items }] of Object.entries(inputSchema.properties)) {
      const choice = (choices ?? items?.enum)?.[0].toUpperCase();
      if (type === "string" && !choice) {
        expect((await call(name, { [field]: "x</parameter>" })).text).toContain(`${field} holds a part`);
        continue;
      }
      // A bad project keeps the call from running, and any other bad value would be named beside it.
      const loose = choice ?? { integer: "1", boolean: "false", array: '["a"]' }[type];
      const { text } = await call(name, { [field]: loose, project: { not: "a path" } });
      expect(text).toContain("project must be text");
      expect(text).not.toMatch(new RegExp(`\\b${field} (must be|is not)`));
    }
  }
});

test("markup is found after any prose, and never inside a code block", () => {
  const call = { tool: "remember", parameters: ["text", "kind"] };
  const prose = fc.array(fc.stringMatching(/^[\w<>/.,:"-]{0,8}\w$/), { minLength: 1 }).map((words) => words.join(" "));
  const property = fc.property(prose, (text) => {
    const leaked = `${text}</text>\n<parameter name="kind">decision`;
    expect(leakIn(leaked, call)).toBeString();
    expect(leakIn(`It sent:\n\`\`\`\n${leaked}\n\`\`\``, call)).toBeUndefined();
  });
  fc.assert(property, { seed: 21, numRuns: 500 });
});
