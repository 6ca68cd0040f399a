import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { withoutMarkers } from "../../../src/transfer/exchange/sources/chat-export/markers.ts";

const mark = (...parts: string[]) => `\ue200${parts.join("\ue202")}\ue201`;

test.each([
  [`In ${mark("entity", '["city","S\\u00e3o Vicente","island"]')}.`, "In São Vicente."],
  [`In ${mark("entity", "Lisbon")}.`, "In Lisbon."],
  [`Buy ${mark("product_entity", '["turn0product1","Tide Clock"]')}`, "Buy Tide Clock"],
  [mark("products", '{"selections":[["turn0product1","Buoy"],["turn0product2","Rope"]]}'), "Buoy, Rope"],
  [`See ${mark("url", "the tables", "https://example.com/t")}`, "See [the tables](https://example.com/t)"],
  [`See ${mark("link_title", "the tables", "turn0search1")}`, "See the tables"],
  [mark("video", "Reading a gauge", "turn0youtube1"), "Reading a gauge"],
  [mark("navlist", "Storm news", "turn0news1,turn0news2"), "Storm news"],
  [mark("genui", '{"math_block_widget_always_prefetch_v2":{"content":"h = a t"}}'), "h = a t"],
  [`${mark("image_group", '{"query":["buoy"]}')}\nBuoys float.`, "\nBuoys float."],
  [`It rose ${mark("cite", "turn0search0", "turn0news2")}${mark("filecite", "turn0file0")}.`, "It rose."],
  [`It ${mark("memcite")}rose ${mark("unheard_of", "{}")} fast`, "It rose fast"],
  ["\ue203It rose.\ue204\ue206 Twice 【4:0†source】.", "It rose. Twice."],
  [`In ${mark("entity", '["city",')}.`, "In."],
  ['Stopped at \ue200entity\ue202["ci', "Stopped at"],
  ["A prompt's icon \ue200 and 【brackets】 stay words", "A prompt's icon  and 【brackets】 stay words"],
])("%j reads %j", (given, expected) => {
  expect(withoutMarkers(given)).toBe(expected);
});

test("an entity leaves its name, whatever is in it or around it", () => {
  fc.assert(
    fc.property(fc.string(), fc.string({ minLength: 1 }), fc.string(), (before, name, after) => {
      const text = before + mark("entity", JSON.stringify(["thing", name, "more"])) + after;
      expect(withoutMarkers(text)).toBe(before + name + after);
    }),
    { seed: 20 },
  );
});
