// Bun runs `pageAssets` as a macro while it builds the executable, and leaves only its result in the program.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { helpPages } from "./manual.ts";

const PAGE = join(import.meta.dir, "page");
const ROOT = join(import.meta.dir, "../../..");
/** Libraries that add a `<style>` element when they load. */
const STYLE_INJECTORS = ["force-graph", "float-tooltip"];

export interface PageAssets {
  /** Each file's text, by file name. */
  files: Record<string, string>;
  /** Hashes of the injected `<style>` elements, so that the Content Security Policy allows them and no other. */
  styleHashes: string[];
}

export function pageAssets(): PageAssets {
  return {
    files: { ...bundled(), "manual.json": JSON.stringify(helpPages(ROOT)) },
    styleHashes: ["", ...STYLE_INJECTORS.map(injectedStyle)].map((css) => Bun.SHA256.hash(css, "base64")),
  };
}

/** Bundles the page in a child process, because a macro may not call `Bun.build`. */
function bundled(): Record<string, string> {
  const folder = mkdtempSync(join(tmpdir(), "moorline-page-"));
  try {
    const command = [process.execPath, "build", "index.html", "--production", "--splitting", "--outdir", folder];
    const { success, stderr } = Bun.spawnSync(command, { cwd: PAGE });
    if (!success) throw new Error(`The dashboard's page does not build:\n${stderr}`);
    return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function injectedStyle(library: string): string {
  const source = readFileSync(Bun.resolveSync(library, import.meta.dir), "utf8");
  const literal = /^var css_\w+ = (".*");$/m.exec(source)?.[1];
  if (!literal) throw new Error(`${library} no longer keeps its style sheet in a variable named css_….`);
  return JSON.parse(literal);
}
