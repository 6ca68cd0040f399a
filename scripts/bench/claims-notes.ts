import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Definition, definitionsOf } from "./claims-oracle.ts";
import { type Package, releaseOf } from "./claims-releases.ts";

export const FATES = ["removed", "changed", "changed, but only named", "untouched", "reformatted"] as const;

export interface Case {
  language: string;
  text: string;
  /** What became of the note's subject in the second release, by the oracle. */
  fate: (typeof FATES)[number];
  hasNamesakes: boolean;
}

interface Subject extends Definition {
  name: string;
  owner: string | undefined;
  /** How many definitions in the repository have its name, and how many its qualified name. */
  namesakes: { name: number; symbol: number; inFile: number };
}

/** The ways to cite a symbol. Each applies only where a person could tell from it which one is meant. */
const WORDINGS: ((subject: Subject) => string | false | undefined)[] = [
  ({ symbol, path }) => `\`${symbol}\` in ${path} is on the hot path, so keep it free of I/O.`,
  ({ symbol, path }) => `In \`${path}\`, \`${symbol}\` assumes that its input was validated by the caller.`,
  ({ symbol, path }) => `We decided to leave \`${symbol}\` (${path}) alone until the next major release.`,
  ({ symbol, path }) => `The flaky test was traced to ${path}#${symbol}; it depends on ordering.`,
  ({ name, kind, path, namesakes }) => namesakes.inFile === 1 && `The ${name} ${kind} in ${path} is not thread-safe.`,
  ({ name, owner, kind, path }) =>
    owner && kind === "method" && `The \`${name}\` method of \`${owner}\` in ${path} swallows errors, on purpose.`,
  ({ symbol, kind, namesakes }) =>
    namesakes.symbol === 1 &&
    /function|method/.test(kind) &&
    (symbol.includes(".") || namesakes.name === 1) &&
    `Gotcha: ${symbol}() must not be called twice for one request.`,
  ({ name, namesakes }) =>
    namesakes.name === 1 && `Prefer \`${name}\` over rolling our own, e.g. in tests and/or scripts.`,
  ({ name, path, namesakes }) =>
    namesakes.inFile === 1 && `${basename(path)} has the logic that we discussed: see \`${name}\` in ${path}.`,
];

/** The wordings that say nothing of what the symbol does, and so hold while it exists. */
const ONLY_NAMES = /^(?:We decided|The flaky test|Prefer)|has the logic that/;

const PLACE_WORDINGS = [
  (path: string) => `The code for this feature lives in ${path}, so start there.`,
  (path: string) => `Changes to \`${path}\` need a second review.`,
];

/** Up to `each` notes for every fate of a symbol in every package, and half as many on paths that go and that stay. */
export async function casesFor(packages: Package[], each: number, seed: number): Promise<Case[]> {
  const releases = [];
  for (const pack of packages) {
    const first = await releaseOf(pack, pack.versions[0]);
    const second = await releaseOf(pack, pack.versions[1]);
    releases.push({ pack, second, before: await definitionsOf(pack, first), after: await definitionsOf(pack, second) });
  }
  const all = releases.flatMap(({ before }) => [...before.values()]);
  const nameOf = (symbol: string): string => symbol.split(".").at(-1) ?? "";
  const byName = Map.groupBy(all, ({ symbol }) => nameOf(symbol));
  const draw = (key: string): number => Bun.hash.xxHash32(key, seed);
  const sample = <Item>(items: Item[], keyOf: (item: Item) => string, size: number): Item[] =>
    items.toSorted((a, b) => draw(keyOf(a)) - draw(keyOf(b))).slice(0, size);

  const noteOn = (definition: Definition): Pick<Case, "text" | "hasNamesakes"> => {
    const { path, symbol } = definition;
    const same = byName.get(nameOf(symbol)) ?? [];
    const namesakes = {
      name: same.length,
      symbol: same.filter((other) => other.symbol === symbol).length,
      inFile: same.filter((other) => other.path === path).length,
    };
    const subject = { ...definition, name: nameOf(symbol), owner: symbol.split(".").at(-2), namesakes };
    const texts = WORDINGS.flatMap((wording) => wording(subject) || []);
    return { text: texts[draw(`wording ${path} ${symbol}`) % texts.length] ?? "", hasNamesakes: same.length > 1 };
  };

  return releases.flatMap(({ pack: { name, language }, second, before, after }) => {
    const fates = Map.groupBy(before, ([key, definition]) => fateOf(definition, after.get(key)));
    const onSymbols = [...fates].flatMap(([fate, definitions]) =>
      sample(definitions, ([key]) => key, each).map(([, definition]): Case => {
        const note = noteOn(definition);
        return {
          language,
          fate: fate === "changed" && ONLY_NAMES.test(note.text) ? "changed, but only named" : fate,
          ...note,
        };
      }),
    );
    const paths = new Set([...before.values()].map(({ path }) => path));
    const places = Map.groupBy(paths, (path): Case["fate"] =>
      existsSync(join(second, path.slice(name.length))) ? "untouched" : "removed",
    );
    const onPaths = [...places].flatMap(([fate, own]) =>
      sample(own, (path) => path, each / 2).map((path, index) => {
        return { language, fate, text: PLACE_WORDINGS[index % 2]?.(path) ?? "", hasNamesakes: false };
      }),
    );
    return [...onSymbols, ...onPaths];
  });
}

function fateOf(before: Definition, after: Definition | undefined): Case["fate"] {
  if (!after) return "removed";
  if (after.meaning !== before.meaning) return "changed";
  return after.text === before.text ? "untouched" : "reformatted";
}
