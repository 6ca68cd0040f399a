import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { findModel, pathEndingIn } from "../../src/models/embed/models.ts";
import { bestSimilarity } from "../../src/models/embed/quantise.ts";
import reference from "../fixtures/embed/reference.json";
import { testModels } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";

const MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2";

for (const [model, cases] of Object.entries(reference.models)) {
  test(`${model} tokenises as sentence-transformers does`, async () => {
    const path = pathEndingIn("tokenizer.json", await testModels(model), findModel(model));
    const tokenizer = new Tokenizer(await Bun.file(path).json(), {});
    for (const { text, ids } of cases) expect([text, tokenizer.encode(text).ids]).toEqual([text, ids]);
  });

  test.each(["native", "wasm"])(
    `the executable's %s vectors of ${model} match sentence-transformers'`,
    async (runtime) => {
      await testModels(model);
      const box = await sandbox({ model: true, env: { MOORLINE_MODEL: model, MOORLINE_RUNTIME: runtime } });
      await box.importLines(
        cases.map(({ text }) => ({ text })),
        ["--wait"],
      );

      expect((await box.json(["status"])).worker.runtime).toBe(runtime);
      using db = new Database(join(box.home, "memory.sqlite3"), { readonly: true });
      const stored = db.query("SELECT data FROM entries JOIN vectors USING (hash) ORDER BY seq").values();
      expect(stored).toHaveLength(cases.length);
      for (const [index, { vector }] of cases.entries()) {
        expect(bestSimilarity(Float32Array.from(vector), stored[index][0])).toBeGreaterThan(0.97);
      }
    },
  );
}

test("a multilingual model finds a note across languages", async () => {
  await testModels(MULTILINGUAL);
  const box = await sandbox({ model: true, env: { MOORLINE_MODEL: MULTILINGUAL } });
  const notes = [
    "Пароли хранятся в зашифрованном виде",
    "リリースは毎週火曜日に行います",
    "Les factures sont arrondies au centime",
  ];
  await box.importLines(
    notes.map((text) => ({ text })),
    ["--wait"],
  );

  for (const [index, query] of [
    "how are passwords stored?",
    "в какой день выходит релиз?",
    "rounding of invoices",
  ].entries()) {
    expect((await box.found(query))[0]).toBe(notes[index]);
  }
});
