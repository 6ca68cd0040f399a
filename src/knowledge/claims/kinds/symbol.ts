import type { FindMoved, Mention } from "../anchor-context.ts";
import { nameOf } from "../citations/present.ts";
import type { SymbolCitation } from "../citations/types.ts";
import { type BaseClaim, lastPart, type Target } from "../claim.ts";
import { hasValueBeside, isLines } from "../lines/evidence.ts";
import { hashesIn, hashOfLine, PRINT } from "../lines/prints.ts";
import { constantsUsedBy } from "../lookup/constants.ts";
import {
  type Definition,
  definitionAt,
  definitionsIn,
  definitionsWhere,
  extentOf,
  isShort,
  targetOf,
} from "../lookup/definitions.ts";
import { symbolsMeant } from "../lookup/resolve-symbol.ts";
import { linesOf } from "../lookup/source-lines.ts";
import type { Tree } from "../tree.ts";
import { type Finding, FRESH } from "../verdict.ts";
import type { ClaimKind, Excerpt } from "./kind.ts";
import {
  ambiguityWarning,
  judgeContent,
  judgeMissing,
  judgeTargets,
  onlyTarget,
  withoutSecretHashes,
} from "./targets.ts";

const WATCHED = ["existence", "members", "context", "logic", "value"] as const;
const HAS_MEMBERS = new Set(["class", "struct", "interface", "module"]);

/** A function, type or other definition that the text names. */
export interface SymbolClaim extends BaseClaim {
  kind: "symbol";
  /**
   * What the note rests on. `existence`: it only names or places the symbol. `logic`: it says what the symbol does.
   * `value`: a constant that such a symbol uses. `members` and `context`: it describes a class, or mentions the symbol
   * in passing, so a change is only doubt. If missing, any change to the symbol's syntax counts.
   */
  watches?: (typeof WATCHED)[number];
  /** The parts of its path that the note names. It may move to any file whose path has them. */
  within?: string[];
  /** A print of the lines that have the note's words. While they stand, a change is only doubt. */
  core?: string;
}

export const symbol: ClaimKind<SymbolClaim, Mention & { citation: SymbolCitation }> = {
  source: "text",
  isSlow: true,
  schema: ({ z, text }) => ({
    watches: z.enum(WATCHED).optional(),
    within: z.array(text).max(64).optional(),
    core: z.string().regex(PRINT).optional(),
  }),
  find: ({ citations }) =>
    citations.flatMap((citation) => (citation.kind === "symbol" ? { cited: nameOf(citation), citation } : [])),
  async anchor({ cited, citation }, { tree, note, places }) {
    const names = note.citations.flatMap((each) => (each.kind === "symbol" ? each.name : []));
    const targets = await symbolsMeant(tree, citation, { places, files: note.files ?? [], names, text: note.text });
    if (!targets) return undefined;
    const definition = targets[0] && (await definitionAt(tree, targets[0]));
    const verb = wordAfter(citation.text, note.text);
    const watches = watchedFor(citation, definition, verb);
    const method = watches === "members" && targets.length === 1 && (await methodNamedBy(verb, targets, tree));
    if (method)
      return {
        kind: "symbol",
        cited,
        targets: [method],
        watches: "logic",
        within: partsNamed(targets, [note.text], cited),
      };
    return {
      kind: "symbol",
      cited,
      targets,
      watches,
      within: partsNamed(targets, [note.text, ...(note.files ?? [])], cited),
    };
  },
  async narrowed(claim, { tree, claims }) {
    const target = onlyTarget(claim);
    const definition = target && (await definitionAt(tree, target));
    if (!definition) return claim;
    const [startLine, endLine] = extentOf(definition);
    const inside = claims
      .filter(isLines)
      .filter((other) => onlyTarget(other)?.path === target.path && other.line >= startLine && other.line <= endLine);
    if (inside.length === 0) return claim;
    if (claim.watches !== "logic")
      return inside.every(({ isLoose }) => isLoose) ? claim : { ...claim, watches: "existence" };
    // Any new line may undo "never" or "only".
    if (inside.some(({ denies }) => denies)) return claim;
    const hasValue = inside.some(({ terms }) => hasValueBeside(terms, claim));
    if (hasValue && !isShort(definition)) return { ...claim, watches: "existence" };
    // A short function is all of a piece, unless the note is about one value in it.
    return hasValue || !isShort(definition) ? { ...claim, core: inside[0]?.core } : claim;
  },
  async implied(claim, { tree, claims }) {
    const target = claim.watches === "logic" ? onlyTarget(claim) : undefined;
    const constants = target ? await constantsUsedBy(tree, target) : [];
    const isTied = ({ path, symbol = "" }: Target): boolean =>
      claims.some(
        (other) =>
          isLines(other) &&
          onlyTarget(other)?.path === path &&
          other.terms.some(({ text }) => text === lastPart(symbol)) &&
          hasValueBeside(other.terms, { ...claim, cited: symbol }),
      );
    return constants
      .filter((each) => !isTied(each))
      .map((each) => ({
        kind: "symbol",
        cited: claim.cited,
        targets: [each],
        watches: "value",
        within: [],
      }));
  },
  // In "the `send` method of `Client`", the class only says which `send`. An edit to its other methods does not matter.
  isRedundant: ({ cited }, others) =>
    others.some(({ targets }) => targets.some((target) => ownersOf(target).includes(lastPart(cited)))),
  isImplied: ({ watches }) => watches === "value",
  judge: (claim, tree, findMoved) =>
    judgeTargets(
      claim,
      tree,
      findMoved,
      (target) => judgeContent(target, tree, (bytes) => judgeInChangedFile(claim, target, bytes, tree, findMoved)),
      (target) => judgeMoved(claim, target, tree, findMoved),
    ),
  async relocate(claim, movedTo, tree) {
    const definition = await definitionAt(tree, movedTo);
    const { path, symbol } = movedTo;
    const target = definition
      ? await targetOf(tree, path, definition)
      : { path, hash: await tree.hashOf(path), symbol };
    return { ...claim, targets: [target], within: claim.within?.filter((part) => partsOf(path).includes(part)) };
  },
  describe(claim) {
    const target = onlyTarget(claim);
    return target ? `${target.symbol ?? claim.cited} in ${target.path}` : claim.cited;
  },
  warning: ambiguityWarning,
  excerpt: (_claim, file) => linesOfSymbol(file),
  publish: withoutSecretHashes,
};

function watchedFor({ saying }: SymbolCitation, definition: Definition | undefined, verb = ""): SymbolClaim["watches"] {
  if (saying === "place") return "existence";
  if (saying === "mention") return "context";
  // "`MAX_TRIES` limits the attempts" says what a number is for, whatever it is.
  if (/^-?\d/.test(definition?.value ?? "") && /(?<!\b(?:i|wa|ha|default|stay|equal))s$/.test(verb)) return "context";
  return definition && HAS_MEMBERS.has(definition.kind) ? "members" : "logic";
}

/** "`Cache` evicts the oldest entry" is about its method `evict`. */
async function methodNamedBy(verb: string | undefined, [owner]: Target[], tree: Tree): Promise<Target | undefined> {
  if (!owner || !verb?.endsWith("s") || verb === "calls") return undefined;
  const names = new Set([verb.slice(0, -1), verb.replace(/es$/, ""), verb.replace(/ies$/, "y")]);
  const { definitions } = await definitionsWhere(tree, owner.path, { names, kinds: ["method"] });
  const method = definitions.find(({ symbol }) => symbol.startsWith(`${owner.symbol}.`));
  return method && targetOf(tree, owner.path, method);
}

function wordAfter(name: string, text: string): string | undefined {
  return new RegExp(`${RegExp.escape(name)}\`? ([a-z]+)`).exec(text)?.[1];
}

function partsOf(path: string): string[] {
  return path
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split("/");
}

function partsNamed(targets: Target[], texts: string[], cited: string): string[] {
  // A symbol is often named like its file, and naming the symbol does not place it there.
  const own = new RegExp(String.raw`(?<![\w/])${RegExp.escape(lastPart(cited))}(?![\w/]|\.\w)`, "g");
  const words = new Set(
    texts
      .join(" ")
      .replace(own, " ")
      .toLowerCase()
      .match(/[\w-]+/g),
  );
  return [...new Set(targets.flatMap(({ path }) => partsOf(path)))].filter((part) =>
    part.split(".").every((each) => words.has(each)),
  );
}

function ownersOf({ symbol = "" }: Target): string[] {
  return symbol.split(".").slice(0, -1);
}

async function judgeInChangedFile(
  claim: SymbolClaim,
  target: Target,
  bytes: Buffer,
  tree: Tree,
  findMoved?: FindMoved,
): Promise<Finding> {
  const { path, symbol = "", form } = target;
  if (!bytes.includes(lastPart(symbol))) return judgeMoved(claim, target, tree, findMoved);
  if (!form) return { status: "unchecked", reason: `${path} changed, and ${symbol} in it cannot be parsed` };
  if (!findMoved) {
    const reason = `${path} changed, and ${symbol} in it is not checked yet`;
    return { status: "unchecked", reason, isProvisional: true };
  }
  const { definitions, hasErrors } = await definitionsIn(tree, path, lastPart(symbol));
  const now = definitions.find((each) => each.symbol === symbol);
  const finding = now && judgeChange(claim, target, now, path);
  if (claim.watches === "members" && now?.kind === "struct")
    return { status: "unchecked", reason: `${path} changed, and the methods of ${symbol} may have` };
  if (finding?.status === "fresh") return finding;
  // A syntax error elsewhere in the file does not affect a definition that was found, but may hide one that was not.
  if (now ? now.hasErrors : hasErrors) {
    return { status: "unchecked", reason: `${path} changed and does not parse, so ${symbol} may have too` };
  }
  if (finding && now && claim.core) {
    const hashes = linesOf(path, bytes.toString())
      .slice(now.startLine - 1, now.endLine)
      .map(hashOfLine);
    if (hashesIn(claim.core).every((hash) => hashes.includes(hash))) {
      return { status: "unchecked", reason: `${finding.reason}, though not in the lines that the note rests on` };
    }
  }
  return finding ?? judgeMoved(claim, target, tree, findMoved);
}

function judgeChange(
  { watches, cited }: SymbolClaim,
  before: Target,
  now: Omit<Target, "path">,
  path: string,
): Finding {
  if (watches === "existence" || now.form === before.form || (before.logic && now.logic === before.logic)) return FRESH;
  const change = before.value && now.value ? `is now ${now.value}, was ${before.value}` : "changed";
  const reason = `${before.symbol} in ${path}${watches === "value" ? `, which ${cited} uses,` : ""} ${change}`;
  return { status: watches === "members" || watches === "context" ? "unchecked" : "stale", reason };
}

/** A symbol that has left its place is judged at its new one, unless the note says where it is. */
async function judgeMoved(claim: SymbolClaim, target: Target, tree: Tree, findMoved?: FindMoved): Promise<Finding> {
  const finding = await judgeMissing(target, findMoved);
  const { movedTo } = finding;
  // A function that no longer uses the constant has changed, which its own claim reports.
  if (!movedTo && claim.watches === "value") return { ...finding, status: "unchecked" };
  if (!movedTo || movedTo.symbol !== target.symbol || !tree.has(movedTo.path)) return finding;
  const isWhereItSays = claim.within?.every((part) => partsOf(movedTo.path).includes(part));
  return isWhereItSays ? { ...judgeChange(claim, target, movedTo, movedTo.path), isMissing: true, movedTo } : finding;
}

/** The whole file stays if the symbol could not be parsed when it was anchored. */
async function linesOfSymbol(file: Excerpt): Promise<Excerpt> {
  const { target, text } = file;
  if (!text || !target.symbol || !target.form) return file;
  const { parseSource } = await import("../../code/parse/parse-source.ts");
  const found =
    (await parseSource(target.path, text))?.symbols.filter((each) => each.qualifiedName === target.symbol) ?? [];
  if (found.length === 0) return { target, text: "", firstLine: 1 };
  const firstLine = Math.min(...found.map(({ startLine }) => startLine));
  const lines = text.split("\n").slice(firstLine - 1, Math.max(...found.map(({ endLine }) => endLine)));
  return { target, text: `${lines.join("\n")}\n`, firstLine };
}
