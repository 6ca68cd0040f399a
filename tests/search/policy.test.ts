import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { notesFirst } from "../../src/search/recall/order.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

/** The order in which a search, a prompt and a pack give the words. */
async function ordersOf(box, query: string, words: RegExp) {
  const pack = await box.json(["context", "--task", query]);
  const inPack = await Promise.all(
    pack.items.map(async ({ id }) => (await box.run(["get", id])).stdout.match(words)[0]),
  );
  const prompted = await agent(box, "claude").fire("UserPromptSubmit", { prompt: query });
  return { search: (await box.found(query)).join().match(words), prompt: prompted.match(words), pack: inPack };
}

const everywhere = (order: string[]) => ({ search: order, prompt: order, pack: order });

test("a chain of replacements ends with the latest on top, although the oldest was edited last", async () => {
  const box = await sandbox({ env: PATIENT });
  const ids = [];
  for (const text of [
    "Invoices are hosted on Heroku.",
    "Invoices hosted elsewhere, for the time being: Render.",
    "Fly.",
  ]) {
    ids.push((await box.json(["remember", text])).id);
  }
  await box.json(["link", ids[1], ids[0], "--type", "contradicts"]);
  await box.json(["link", ids[2], ids[1], "--type", "contradicts"]);
  box.sql(`UPDATE entries SET updated_at = ${Date.now()} WHERE id = '${ids[0]}'`);

  expect(await ordersOf(box, "where are invoices hosted?", /Heroku|Render|Fly/g)).toEqual(
    everywhere(["Fly", "Render", "Heroku"]),
  );
});

test("a message that names a deleted file gives way to a near equal", async () => {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "src/old.ts": "1\n", "src/new.ts": "2\n" });
  const said = (file: string, created_at: string) => ({
    text: `The payment gateway client lives in src/${file}.ts`,
    session: file,
    speaker: "user",
    created_at,
  });
  await box.importLines([said("new", "2025-03-01"), said("old", "2025-03-02")]);
  const query = "where is the payment gateway client?";
  expect((await box.found(query))[0]).toContain("old.ts");

  rmSync(join(box.cwd, "src/old.ts"));
  await box.found(query);
  expect(await ordersOf(box, query, /(?<=lives in src\/)\w+/g)).toEqual(everywhere(["new", "old"]));
});

test("all notes lead for a prompt, while in a pack the best past work comes between them", () => {
  const items = [..."mmmnnnnnnnnnn"].map((letter) => ({
    letter,
    entry: { kind: letter === "n" ? "note" : "message" },
  }));
  const order = (fading?: number) =>
    notesFirst(items, fading)
      .map(({ letter }) => letter)
      .join("");
  expect(order()).toBe("nnnnnnnnnnmmm");
  expect(order(0.96)).toBe("nnnnmnnmnnmnn");
});
