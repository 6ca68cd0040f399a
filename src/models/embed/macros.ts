// Bun runs these while it bundles or transpiles, and leaves only their results in the program.
import { readFileSync } from "node:fs";
import type { Pin } from "./pinned-file.ts";

/** A WebAssembly text file from `assets/`, as a base64 binary. */
export async function assemble(name: string): Promise<string> {
  const { default: loadWabt } = await import("wabt");
  const source = readFileSync(`${import.meta.dir}/../../../assets/${name}`, "utf8");
  return (await loadWabt()).parseWat(name, source).toBinary({}).buffer.toBase64();
}

export function pinOf(specifier: string): Pin {
  const content = readFileSync(Bun.resolveSync(specifier, import.meta.dir));
  return { sha256: Bun.SHA256.hash(content, "hex"), bytes: content.length };
}

/** For a `.node` file, which Bun refuses to import as plain data. */
export function base64Of(specifier: string): string {
  return readFileSync(Bun.resolveSync(specifier, import.meta.dir)).toBase64();
}
