import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { excerpt } from "../../src/search/rank/excerpt.ts";
import { matchKeywords } from "../../src/search/rank/keywords.ts";
import { openStore } from "../../src/store/db/store.ts";
import { deleteEntries, insertEntries } from "../../src/store/entries/rows.ts";
import { parseQuery } from "../../src/store/indexes/query.ts";
import { shelvesIn } from "../../src/store/indexes/shelves.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

const FOUND_BY = {
  "Don't call a/b from C++ code": ["don't", "dont", "a/b", "C++"],
  "It is foo() that sets x:y, NOT bar": ["foo()", "x:y", "NOT", '"foo', "foo* AND"],
  "Call parseHTTPResponse before max_retry_count": [
    "parseHTTPResponse",
    "http response",
    "parse_http_response",
    "maxRetryCount",
    "retries",
  ],
  "Le café près de la Straße, à İstanbul": ["CAFE", "cafe\u0301", "strasse", "pres", "istanbul"],
  認証トークンの更新: ["トークン", "認証", "ﾄｰｸﾝ"],
  用Redis缓存猫的照片: ["redis", "缓存", "猫", "Redis缓存"],
  การเชื่อมต่อฐานข้อมูล: ["ฐานข้อมูล"],
  "데이터베이스를 백업한다": ["데이터베이스"],
  "Pinned to 4.17.21 in eu-west-3": ["4.17.21", "eu-west-3"],
};

test("identifiers, accents, scripts and search syntax all find the right note, on keywords alone", async () => {
  const box = await sandbox();
  await box.importLines(Object.keys(FOUND_BY).map((text) => ({ text })));
  const { call } = await box.mcp();
  for (const [text, queries] of Object.entries(FOUND_BY)) {
    for (const query of queries)
      expect([query, (await call("search", { query, limit: 1 })).text]).toEqual([query, expect.stringContaining(text)]);
  }
  for (const query of ["***", "'", '"', "(", "\0", "--- -"])
    expect((await call("search", { query })).text).toStartWith("Nothing found");
  expect(await box.json(["search", "redis"])).toMatchObject({
    semantic: false,
    reason: expect.stringContaining("setup"),
  });
});

test("among twenty Russian notes, an inflected query finds the right one", async () => {
  const box = await sandbox({ model: true });
  const subjects =
    `Миграции базы данных, Резервные копии, Ключи шифрования, Ночные сборки, Журналы ошибок, Очереди сообщений,
    Платёжные уведомления, Почтовые рассылки, Сертификаты домена, Пароли сотрудников, Отчёты продаж, Картинки товаров,
    Переводы интерфейса, Нагрузочные тесты, Образы контейнеров, Права доступа, Поисковые индексы, Счета клиентов,
    Версии библиотек, Метрики сервера`.split(/,\s+/);
  await box.importLines(
    subjects.map((subject) => ({ text: `${subject} проверяем каждую пятницу` })),
    ["--wait"],
  );

  expect(subjects).toHaveLength(20);
  expect((await box.found("что с резервной копией?"))[0]).toStartWith("Резервные копии");
  expect((await box.found("платежного уведомления"))[0]).toStartWith("Платёжные уведомления");
  expect(await box.found("рецепт борща")).toEqual([]);
});

test("words that are common in this store are dropped, unless they are all there is", async () => {
  const box = await sandbox();
  await box.importLines([
    { text: "zeppelin" },
    ...Array.from({ length: 2500 }, (_, n) => ({ text: `widget gadget n${n}` })),
  ]);

  expect(await box.found("widget zeppelin gadget")).toEqual(["zeppelin"]);
  expect(await box.found("widget gadget", ["--limit", "200"])).toHaveLength(200);
});

test("a large neighbour project does not change a score", async () => {
  const box = await sandbox();
  await box.importLines([{ text: "kafka lag alarm" }, { text: "alarm clock" }, { text: "alarm bell" }]);
  const before = await box.json(["search", "kafka alarm"]);
  await box.importLines(Array.from({ length: 2500 }, (_, n) => ({ text: `kafka topic n${n}`, project: "big" })));

  expect(await box.json(["search", "kafka alarm"])).toEqual(before);
  expect(await box.found("n7", ["--all-projects"])).toEqual(["kafka topic n7"]);
});

test("any text can be indexed, searched for and removed without a trace", () => {
  using store = openStore(tempFolder(), "write");
  const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string());
  fc.assert(
    fc.property(anyText, (given) => {
      const text = given.toWellFormed();
      const entries = store.writeDerived(() => insertEntries(store, [{ project: 0, kind: "note", text }]));
      const { terms } = parseQuery(text);
      const { matches } = matchKeywords(store, terms, shelvesIn(store, {}));
      expect(matches.get(entries[0].seq)?.coverage ?? 0).toBeCloseTo(terms.length > 0 ? 1 : 0);
      expect(excerpt(text, terms, 8).length).toBeLessThanOrEqual(8);
      store.writeDerived(() => deleteEntries(store, entries));
      expect(store.value("SELECT count(*) FROM keyword_postings")).toBe(0);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("an excerpt shows the part that matched", () => {
  const text = `${"Nothing much happens here. ".repeat(40)}The lease expires after nine seconds. ${"More filler follows. ".repeat(40)}`;
  expect(excerpt(text, parseQuery("when do leases expire").terms, 100)).toStartWith(
    "…The lease expires after nine seconds.",
  );
});
