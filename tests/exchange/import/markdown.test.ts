import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { entries, importChecked, links, texts } from "./support.ts";

test("a folder of notes keeps its front matter and links, and what is hidden or linked in stays out", async () => {
  const box = await sandbox();
  const vault = writeFiles(join(box.root, "vault"), {
    "Deploys.md":
      "---\ntitle: Releasing\ntype: decision\ntags: [ops]\ndate: 2026-03-31\n---\nSee [[заметка|this]] and [that](old/My%20plan.md).",
    "old/My plan.md": "---\narchived: true\n---\nPlan",
    "Заметка.md": "Привет [[Nowhere]]",
    ".obsidian/x.md": "hidden",
    "empty.md": "\n",
    "projects.zip": "PK\x03\x04",
    "../outside.md": "outside",
  });
  symlinkSync(join(box.root, "outside.md"), join(vault, "link.md"));
  await importChecked(box, [vault], "markdown");
  expect(entries(box)).toMatchObject([
    {
      kind: "decision",
      text: expect.stringMatching(/^Releasing\n\nSee/),
      tags: ["ops"],
      created_at: "2026-03-31",
      source: "Deploys.md",
      project: "project",
    },
    { text: "Plan", state: "archived" },
    { topic: "Заметка" },
  ]);
  expect(links(box)).toHaveLength(2);
});

test("a note as people really save it gives the same entry as a clean one", async () => {
  const box = await sandbox();
  const clean = "---\ntags: [a, b]\ndate: 2026-03-31\n---\nOne\n\nTwo\n";
  const spellings = [
    ...[
      clean,
      `\ufeff${clean}`,
      clean.replaceAll("\n", "\r\n"),
      clean.replaceAll("\n", "\r"),
      `\n\n${clean}\n\n`,
      clean.replaceAll("---", "--- "),
    ],
    ...["a, b", '"#a #b"', "\n  - a\n  - B"].map((tags) => clean.replace("[a, b]", tags)),
    ...["2026/3/31", "31 March 2026", "March 31, 2026", '"2026-03-31T02:00+02:00"'].map((date) =>
      clean.replace("2026-03-31", date),
    ),
    clean.replace("tags", "Tags").replace("date", "Created"),
  ];
  await box.json([
    "import",
    writeFiles(box.cwd, Object.fromEntries(spellings.map((text, index) => [`${index}.md`, text]))),
  ]);
  expect(entries(box)).toMatchObject(
    spellings.map(() => ({ text: "One\n\nTwo", tags: ["a", "b"], created_at: "2026-03-31" })),
  );
});

test("a file that is not UTF-8 is reported with the cause", async () => {
  const box = await sandbox();
  const bad = {
    "4.md": [Buffer.from("café", "latin1"), "UTF-8"],
    "5.md": [Buffer.from("\ufeffx", "utf16le"), "UTF-8"],
  };
  writeFiles(box.cwd, {
    ...Object.fromEntries(Object.entries(bad).map(([file, [content]]) => [file, content])),
    "6.md": "fine",
  });
  const { code, stdout } = await box.run(["import", ".", "--json"]);
  expect(JSON.parse(stdout).errors).toEqual(
    Object.entries(bad).map(([file, [, cause]]) => ({ file, message: expect.stringContaining(cause) })),
  );
  expect([code, texts(box)]).toEqual([1, ["fine"]]);
});

test("a note over the limit for an entry is stored in parts, with no secret cut open", async () => {
  const box = await sandbox();
  const lines = (word: string, amount: number) =>
    Array.from({ length: amount }, (_, index) => `${word} ${index}`).join("\n");
  writeFiles(box.cwd, {
    "long.md": `${lines("before", 7250)}\n-----BEGIN PRIVATE KEY-----\n${`${"hush".repeat(16)}\n`.repeat(60)}-----END PRIVATE KEY-----\n${lines("после", 15000)}`,
  });
  await importChecked(box, ["long.md"], "markdown");
  expect(texts(box).length).toBeGreaterThan(1);
  expect(texts(box).join("\n")).toEndWith(lines("после", 15000));
  expect(await box.filesHolding("hush")).toEqual([]);
});
