import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A new folder under this run's scratch root, which `preload.ts` removes at the end. */
export function tempFolder(name = "case") {
  return realpathSync(mkdtempSync(join(process.env.MOORLINE_TEST_ROOT ?? tmpdir(), `${name}-`)));
}

export function writeFiles(root: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}
