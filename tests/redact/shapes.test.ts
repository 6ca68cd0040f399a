import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { redactSecrets } from "../../src/base/redact/secrets.ts";
import { CREDENTIALS, ORDINARY } from "./shapes.ts";

const inRow = (text: string) => JSON.stringify({ output: text });
const WRAPPINGS = {
  "as it is": (text: string) => text,
  "between other lines": (text: string) => `Here it is:\n${text}\n\nWhat now?`,
  "in JSON": inRow,
  "in JSON within JSON": (text: string) => inRow(inRow(text)),
};

const withoutKinds = (text: string) => text.replace(/\[redacted [\w-]+\]/g, "§").replace(/AKIA\w+/, "§");

test.each(Object.entries(WRAPPINGS))("a credential %s is removed, and nothing else", (_, wrap) => {
  const wrong = CREDENTIALS.flatMap(({ frame, secret }) => {
    const { text } = redactSecrets(wrap(frame.replace("§", () => secret)));
    return withoutKinds(text) === withoutKinds(wrap(frame)) ? [] : text;
  });
  expect(wrong).toEqual([]);
});

test.each(Object.entries(WRAPPINGS))("ordinary text %s is left alone", (_, wrap) => {
  expect(ORDINARY.map(wrap).filter((text) => redactSecrets(text).text !== text)).toEqual([]);
});

test("a generated password is removed whole from the common places", () => {
  const middle = fc.stringMatching(/^[A-Za-z\d!@#%^*+/._-]{4,16}$/).filter((text) => !/\*\*|\.\.|x{5}/i.test(text));
  const frames = ["password: §", "DB_PASSWORD=§", '"password": "§"', "postgres://a:§@db:1/a", "docker login -p §"];
  const property = fc.property(middle, fc.constantFrom(...frames), (text, frame) => {
    expect(withoutKinds(redactSecrets(frame.replace("§", `q7${text}Z4`)).text)).toBe(frame);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("any mixture of shapes is redacted for good in one call", () => {
  const pieces = [...CREDENTIALS.flatMap(({ frame, secret }) => [...frame.split("§"), secret]), ...' \n"\\'];
  const property = fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
    const { text } = redactSecrets(parts.join(""));
    expect(redactSecrets(text).text).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
