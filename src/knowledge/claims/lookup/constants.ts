import { languageOf } from "../../code/parse/languages.ts";
import type { Target } from "../claim.ts";
import type { Tree } from "../tree.ts";
import { definitionAt, definitionsWhere, targetOf } from "./definitions.ts";
import { findSymbol } from "./find-symbol.ts";
import { linesOf } from "./source-lines.ts";

const MOST = { own: 8, imported: 2 };
const SHOUTED = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[A-Z]{5,}$/;

/** The constants that a definition uses: those of its own file, and a few that the file imports by name. */
export async function constantsUsedBy(tree: Tree, target: Target): Promise<Target[]> {
  const { path, symbol } = target;
  const definition = await definitionAt(tree, target);
  if (!definition) return [];
  const lines = linesOf(path, (await tree.read(path))?.toString() ?? "");
  const body = lines.slice(definition.startLine - 1, definition.endLine).map(({ code }) => code);
  const names = new Set(body.join("\n").match(/[A-Za-z_]\w*/g));
  const own = (await definitionsWhere(tree, path, { names, kinds: ["constant", "variable"] })).definitions.filter(
    (each) => each.symbol !== symbol && (each.kind === "constant" || each.value),
  );
  const targets = await Promise.all(own.slice(0, MOST.own).map((each) => targetOf(tree, path, each)));

  const imports = lines.flatMap(({ code, parent }) => {
    const head = lines[parent]?.code ?? code;
    return /^(?:import|from|use)\b/.test(head) ? (code.match(/\w+/g) ?? []) : [];
  });
  for (const name of [...new Set(imports)]
    .filter((each) => names.has(each) && SHOUTED.test(each))
    .slice(0, MOST.imported)) {
    const { found } = await findSymbol(tree, name, { mayBeProse: true });
    const [only, another] = found.filter(
      (each) => each.kind === "constant" && languageOf(each.path) === languageOf(path),
    );
    if (only && !another && only.path !== path) targets.push(await targetOf(tree, only.path, only));
  }
  return targets;
}
