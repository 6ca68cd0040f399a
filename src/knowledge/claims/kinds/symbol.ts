import { nameOf } from "../citations/present.ts";
import type { SymbolCitation } from "../citations/types.ts";
import { type BaseClaim, lastPart, type Target } from "../claim.ts";
import { definitionsIn } from "../lookup/definitions.ts";
import { symbolsMeant } from "../lookup/resolve-symbol.ts";
import type { Tree } from "../tree.ts";
import type { Finding } from "../verdict.ts";
import type { ClaimKind, Excerpt, FindMoved, Mention } from "./kind.ts";
import {
  ambiguityWarning,
  FRESH,
  judgeContent,
  judgeMissing,
  judgeTargets,
  onlyTarget,
  withoutSecretHashes,
} from "./targets.ts";

/** A function, type or other definition that the text names. It holds while its syntax is the same. */
export interface SymbolClaim extends BaseClaim {
  kind: "symbol";
}

export const symbol: ClaimKind<SymbolClaim, Mention & { citation: SymbolCitation }> = {
  source: "text",
  isSlow: true,
  schema: () => ({}),
  find: ({ citations }) =>
    citations.flatMap((citation) => (citation.kind === "symbol" ? { cited: nameOf(citation), citation } : [])),
  async anchor({ cited, citation }, { tree, note, places }) {
    const names = note.citations.flatMap((each) => (each.kind === "symbol" ? each.name : []));
    const targets = await symbolsMeant(tree, citation, { places, files: note.files ?? [], names });
    return targets && { kind: "symbol", cited, targets };
  },
  // In "the `send` method of `Client`", the class only says which `send`. An edit to its other methods does not matter.
  isRedundant: ({ cited }, others) =>
    others.some(({ targets }) => targets.some((target) => ownersOf(target).includes(lastPart(cited)))),
  judge: (claim, tree, findMoved) =>
    judgeTargets(claim, tree, findMoved, (target) =>
      judgeContent(target, tree, (bytes) => judgeInChangedFile(target, bytes, tree, findMoved)),
    ),
  async relocate(claim, { path, symbol, form }, tree) {
    return { ...claim, targets: [{ path, hash: await tree.hashOf(path), symbol, form }] };
  },
  describe(claim) {
    const target = onlyTarget(claim);
    return target ? `${target.symbol ?? claim.cited} in ${target.path}` : claim.cited;
  },
  warning: ambiguityWarning,
  async narrowDiff(_claim, { before, after }) {
    return { before: before && (await linesOfSymbol(before)), after: after && (await linesOfSymbol(after)) };
  },
  publish: withoutSecretHashes,
};

function ownersOf({ symbol = "" }: Target): string[] {
  return symbol.split(".").slice(0, -1);
}

async function judgeInChangedFile(target: Target, bytes: Buffer, tree: Tree, findMoved?: FindMoved): Promise<Finding> {
  const { path, symbol = "", form } = target;
  if (!bytes.includes(lastPart(symbol))) return judgeMissing(target, findMoved);
  if (!form) return { status: "unchecked", reason: `${path} changed, and ${symbol} in it cannot be parsed` };
  if (!findMoved) {
    const reason = `${path} changed, and ${symbol} in it is not checked yet`;
    return { status: "unchecked", reason, isProvisional: true };
  }
  const { definitions, hasErrors } = await definitionsIn(tree, path, lastPart(symbol));
  const now = definitions.find((each) => each.symbol === symbol);
  if (now && now.form === form) return FRESH;
  // A syntax error elsewhere in the file does not affect a definition that was found, but may hide one that was not.
  if (now ? now.hasErrors : hasErrors) {
    return { status: "unchecked", reason: `${path} changed and does not parse, so ${symbol} may have too` };
  }
  return now ? { status: "stale", reason: `${symbol} in ${path} changed` } : judgeMissing(target, findMoved);
}

/** The whole file stays if the symbol could not be parsed when it was anchored. */
async function linesOfSymbol(file: Excerpt): Promise<Excerpt> {
  const { target, text } = file;
  if (!text || !target.symbol || !target.form) return file;
  const { hashSymbols } = await import("../../code/parse/parse-source.ts");
  const found = (await hashSymbols(target.path, text, (each) => each.qualifiedName === target.symbol))?.symbols ?? [];
  if (found.length === 0) return { target, text: "", firstLine: 1 };
  const firstLine = Math.min(...found.map(({ startLine }) => startLine));
  const lines = text.split("\n").slice(firstLine - 1, Math.max(...found.map(({ endLine }) => endLine)));
  return { target, text: `${lines.join("\n")}\n`, firstLine };
}
