import { readFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { type Package, typescriptFolder } from "./claims-releases.ts";

export interface Definition {
  path: string;
  symbol: string;
  kind: string;
  text: string;
  /** A form of the definition that ignores layout and comments. */
  meaning: string;
}

/** A release's definitions by path and name, with overloads joined. None of this uses Moorline's parser. */
export async function definitionsOf({ name, language }: Package, folder: string): Promise<Map<string, Definition>> {
  const rows =
    language === "TypeScript"
      ? await typescriptRows(folder)
      : (Bun.JSONL.parse(
          await $`python3 -W ignore ${join(import.meta.dir, "claims-oracle.py")} ${language} ${folder}`.text(),
        ) as Definition[]);
  const overloads = Map.groupBy(rows, ({ path, symbol }) => `${name}/${path} ${symbol}`);
  return new Map(
    [...overloads].map(([key, all]) => {
      const [first] = all as [Definition];
      const joined = (field: "text" | "meaning"): string => String(all.map((row) => row[field]).sort());
      return [key, { ...first, path: `${name}/${first.path}`, text: joined("text"), meaning: joined("meaning") }];
    }),
  );
}

/** The little that is used of the TypeScript compiler's syntax tree. */
interface Node {
  kind: number;
  name?: { text?: string };
  text?: string;
  operator?: number;
  flags: number;
  getText(): string;
  forEachChild(visit: (child: Node) => void): void;
}

const TYPESCRIPT_KINDS: Record<string, string> = {
  FunctionDeclaration: "function",
  MethodDeclaration: "method",
  ClassDeclaration: "class",
  InterfaceDeclaration: "interface",
  TypeAliasDeclaration: "type",
  EnumDeclaration: "enum",
  VariableDeclaration: "constant",
};

async function typescriptRows(folder: string): Promise<Definition[]> {
  const ts = (await import(join(await typescriptFolder(), "lib/typescript.js"))).default;
  const childrenOf = (node: Node): Node[] => {
    const children: Node[] = [];
    node.forEachChild((child) => void children.push(child));
    return children;
  };
  const meaningOf = (node: Node): unknown =>
    ts.isParenthesizedExpression(node) || ts.isParenthesizedTypeNode(node)
      ? meaningOf(childrenOf(node)[0] as Node)
      : [node.kind, node.text, node.operator, node.flags & ts.NodeFlags.BlockScoped, childrenOf(node).map(meaningOf)];
  const rowsOf = (parent: Node, path: string, owner = ""): Definition[] =>
    childrenOf(parent).flatMap((node) => {
      if (ts.isVariableStatement(node) || ts.isVariableDeclarationList(node)) return rowsOf(node, path);
      const kind = TYPESCRIPT_KINDS[ts.SyntaxKind[node.kind]];
      if (!kind || !node.name?.text) return [];
      const symbol = owner + node.name.text;
      const row = { path, symbol, kind, text: node.getText(), meaning: JSON.stringify(meaningOf(node)) };
      return [row, ...(kind === "class" ? rowsOf(node, path, `${symbol}.`) : [])];
    });
  return [...new Bun.Glob("**/*.ts").scanSync(folder)].sort().flatMap((path) => {
    const source = ts.createSourceFile(path, readFileSync(join(folder, path), "utf8"), ts.ScriptTarget.Latest, true);
    return rowsOf(source, path);
  });
}
