import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { secretValues, valuesInWords } from "../../src/knowledge/sessions/hidden/learn.ts";
import { HiddenValues } from "../../src/knowledge/sessions/hidden/values.ts";

function afterSaying(said: string, later: string) {
  const hidden = new HiddenValues();
  hidden.add(valuesInWords(said));
  return hidden.hide(later).replace(/\[redacted \w+\]/g, "_");
}

test.each([
  ["DB_PASSWORD=Xk29fjQ1zz", "mysql -pXk29fjQ1zz; xk29fjq1zz; ran Xk29fj…", "mysql -p_; _; ran _…"],
  ['password: "t1ger@Lily!"', "t1ger@Lily! t1ger%40Lily! t1ger\\@Lily", "_"],
  ['password: "swordfish"', "Swordfish works, swordfishes swim", "_ works, swordfishes swim"],
  ["POSTGRES_PASSWORD=postgres", "start postgres", "start postgres"],
  ["<private>Dana Whitlock is leaving the team</private>", "Tell Dana, and the team", "Tell _, and the team"],
  ["<private>call 555 867 5309</private>", "dial 555-867-5309 or 555", "dial _ or 555"],
  ["<private>I have lymphoma</private>", "I have notes on lymphoma", "I have notes on _"],
  ["<private>we will not keep the new office</private>", "So we will not keep the new office.", "So _."],
  ["<private>ssh to 10.4.7.19 on port 22</private>", "ssh to 10.4.7.19, port 22", "ssh to _, port 22"],
  ["<private>我的经理是张伟明</private>", "请告诉张伟明这件事", "请告诉_这件事"],
  ["Fix the frobnicator <private>frobnicator for Acme</private>", "Acme's frobnicator", "_'s frobnicator"],
  [
    "<private>My landlord keeps complaining about the garden fence and the noisy dog</private>",
    "Keep the fence in the garden. The landlord complains of a dog.",
    "Keep the fence in the garden. The landlord complains of a dog.",
  ],
  [
    "<private>Mark is leaving to run project Orange</private>",
    "Tell Mark to mark Orange orange",
    "Tell _ to mark _ orange",
  ],
  ["<private>Yes.</private>", "Yes, yes", "Yes, yes"],
  ['password: "elephant"', "try elephant", "try _"],
  ["<private>true</private> in 2026", "that is true", "that is true"],
  ["It is <private>Zorblatt", "Zorblatt it is", "_ it is"],
])("after %j, %j becomes %j", (said, later, expected) => {
  expect(afterSaying(said, later)).toBe(expected);
});

test("a generated secret is hidden wherever it stands, and hiding twice changes nothing more", () => {
  const secret = fc.stringMatching(/^[A-Z]\d[A-Za-z\d!@#_-]{4,20}[a-z]{4}$/);
  fc.assert(
    fc.property(secret, fc.string({ unit: "grapheme" }), fc.string(), (value, before, after) => {
      const hidden = new HiddenValues();
      hidden.add(secretValues(value));
      const once = hidden.hide(before + value + after);
      expect(once).not.toContain(value);
      expect(hidden.hide(once)).toBe(once);
    }),
    { seed: 13, numRuns: 500 },
  );
});
