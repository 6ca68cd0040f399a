import shellWasm from "tree-sitter-bash/tree-sitter-bash.wasm" with { type: "file" };
import cWasm from "tree-sitter-c/tree-sitter-c.wasm" with { type: "file" };
import csharpWasm from "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm" with { type: "file" };
import cppWasm from "tree-sitter-cpp/tree-sitter-cpp.wasm" with { type: "file" };
import goWasm from "tree-sitter-go/tree-sitter-go.wasm" with { type: "file" };
import javaWasm from "tree-sitter-java/tree-sitter-java.wasm" with { type: "file" };
import javascriptWasm from "tree-sitter-javascript/tree-sitter-javascript.wasm" with { type: "file" };
import phpWasm from "tree-sitter-php/tree-sitter-php.wasm" with { type: "file" };
import pythonWasm from "tree-sitter-python/tree-sitter-python.wasm" with { type: "file" };
import rubyWasm from "tree-sitter-ruby/tree-sitter-ruby.wasm" with { type: "file" };
import rustWasm from "tree-sitter-rust/tree-sitter-rust.wasm" with { type: "file" };
import tsxWasm from "tree-sitter-typescript/tree-sitter-tsx.wasm" with { type: "file" };
import typescriptWasm from "tree-sitter-typescript/tree-sitter-typescript.wasm" with { type: "file" };
import { Language, Parser, Query } from "web-tree-sitter";
import runtimeWasm from "web-tree-sitter/web-tree-sitter.wasm" with { type: "file" };
import cQuery from "../../../../assets/queries/c.scm" with { type: "text" };
import cppQuery from "../../../../assets/queries/cpp.scm" with { type: "text" };
import csharpQuery from "../../../../assets/queries/csharp.scm" with { type: "text" };
import ecmascriptQuery from "../../../../assets/queries/ecmascript.scm" with { type: "text" };
import goQuery from "../../../../assets/queries/go.scm" with { type: "text" };
import javaQuery from "../../../../assets/queries/java.scm" with { type: "text" };
import javascriptQuery from "../../../../assets/queries/javascript.scm" with { type: "text" };
import phpQuery from "../../../../assets/queries/php.scm" with { type: "text" };
import pythonQuery from "../../../../assets/queries/python.scm" with { type: "text" };
import rubyQuery from "../../../../assets/queries/ruby.scm" with { type: "text" };
import rustQuery from "../../../../assets/queries/rust.scm" with { type: "text" };
import shellQuery from "../../../../assets/queries/shell.scm" with { type: "text" };
import typescriptQuery from "../../../../assets/queries/typescript.scm" with { type: "text" };
import type { Style } from "./canonical.ts";
import type { LanguageName } from "./languages.ts";
import { ECMASCRIPT_STYLE } from "./style-ecmascript.ts";
import { PYTHON_STYLE } from "./style-python.ts";
import { RUST_STYLE } from "./style-rust.ts";
import { C_STYLE, GO_STYLE, MANAGED_STYLE, PHP_STYLE, RUBY_STYLE, SHELL_STYLE } from "./styles.ts";

interface GrammarRow {
  wasm: string;
  queries: string[];
  style: Style;
  /** Nodes around a definition that belong to it, such as `export` or a decorator list. */
  wrappers?: string[];
  /** The node type of a decorator that the grammar puts before a definition instead of inside it. */
  attribute?: string;
  /** Blanks out what would mislead the grammar, keeping every offset. */
  mask?: (source: string) => string;
}

// Without a preprocessor, `class API_EXPORT Reader {…}` reads as a function called Reader.
function maskExportMacros(source: string): string {
  const macro = /\b(class|struct)(\s+[A-Z][A-Z\d_]+)(?=\s+(?!final\b)\w+\s*(?:final\s*)?(?:\{|:[^:]))/g;
  return source.replace(macro, (_, keyword, name) => keyword + name.replace(/\S/g, " "));
}

const ECMASCRIPT = {
  style: ECMASCRIPT_STYLE,
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
  attribute: "decorator",
};

const GRAMMARS: Record<LanguageName, GrammarRow> = {
  typescript: { ...ECMASCRIPT, wasm: typescriptWasm, queries: [typescriptQuery, ecmascriptQuery] },
  tsx: { ...ECMASCRIPT, wasm: tsxWasm, queries: [typescriptQuery, ecmascriptQuery] },
  javascript: { ...ECMASCRIPT, wasm: javascriptWasm, queries: [javascriptQuery, ecmascriptQuery] },
  python: { wasm: pythonWasm, queries: [pythonQuery], style: PYTHON_STYLE, wrappers: ["decorated_definition"] },
  go: { wasm: goWasm, queries: [goQuery], style: GO_STYLE },
  rust: { wasm: rustWasm, queries: [rustQuery], style: RUST_STYLE, attribute: "attribute_item" },
  java: {
    wasm: javaWasm,
    queries: [javaQuery],
    style: MANAGED_STYLE,
    wrappers: ["field_declaration", "constant_declaration"],
  },
  c: { wasm: cWasm, queries: [cQuery], style: C_STYLE },
  cpp: {
    wasm: cppWasm,
    queries: [cppQuery, cQuery],
    style: C_STYLE,
    wrappers: ["template_declaration"],
    mask: maskExportMacros,
  },
  csharp: {
    wasm: csharpWasm,
    queries: [csharpQuery],
    style: MANAGED_STYLE,
    wrappers: ["variable_declaration", "field_declaration", "event_field_declaration"],
  },
  ruby: { wasm: rubyWasm, queries: [rubyQuery], style: RUBY_STYLE },
  php: {
    wasm: phpWasm,
    queries: [phpQuery],
    style: PHP_STYLE,
    wrappers: ["const_declaration", "property_declaration"],
  },
  shell: { wasm: shellWasm, queries: [shellQuery], style: SHELL_STYLE, wrappers: ["declaration_command"] },
};

export interface Grammar extends GrammarRow {
  language: Language;
  query: Query;
}

let runtime: Promise<void> | undefined;
const loaded = new Map<LanguageName, Promise<Grammar>>();

/** Compiles a grammar on its first use and keeps it for the life of the process. */
export function loadGrammar(name: LanguageName): Promise<Grammar> {
  const grammar = loaded.get(name) ?? compile(GRAMMARS[name]);
  loaded.set(name, grammar);
  return grammar;
}

async function compile(row: GrammarRow): Promise<Grammar> {
  runtime ??= Bun.file(runtimeWasm)
    .arrayBuffer()
    .then((wasmBinary) => Parser.init({ wasmBinary }));
  await runtime;
  const language = Language.loadSync(await WebAssembly.compile(await Bun.file(row.wasm).bytes()));
  return { ...row, language, query: new Query(language, row.queries.join("\n")) };
}
