// Executables built from this source with one thing changed.
// Usage, for an executable on SQLite 3.39: bun tests/faults/variants.ts OUTFILE
import { join } from "node:path";
import { installOldSqlite, OLD_LIBRARY } from "./old-sqlite/library.ts";

export const SOURCE = join(import.meta.dir, "../../src");

async function build(outfile: string, rewrite: (source: string, path: string) => string, define = {}) {
  const filter = new RegExp(`^${RegExp.escape(SOURCE)}/.*\\.ts$`);
  const load = async ({ path }) => ({ loader: "ts", contents: rewrite(await Bun.file(path).text(), path) });
  await Bun.build({
    entrypoints: [join(SOURCE, "app/main.ts")],
    compile: { outfile, autoloadDotenv: false, autoloadBunfig: false },
    format: "esm",
    splitting: true,
    bytecode: true,
    define: { STAMPED_URL: '""', ...define },
    plugins: [{ name: "variant", setup: (builder) => void builder.onLoad({ filter }, load) }],
  });
  return outfile;
}

export function withOldSqlite(source: string) {
  return source.replaceAll('"bun:sqlite"', JSON.stringify(join(import.meta.dir, "old-sqlite/stand-in.ts")));
}

export async function buildOnOldSqlite(outfile: string) {
  await installOldSqlite();
  return build(outfile, withOldSqlite, { SQLITE_LIBRARY: JSON.stringify(OLD_LIBRARY) });
}

/** A later release, with one more migration. */
export function buildLater(version: string, migration: string, outfile: string) {
  return build(outfile, (source, path) => {
    if (path.endsWith("store/db/migrations.ts")) return `${source}MIGRATIONS.push(${JSON.stringify(migration)});`;
    return source.replace(/^import \{ version \} from ".*package.json";/m, `const version = "${version}";`);
  });
}

if (import.meta.main) console.log(await buildOnOldSqlite(Bun.argv[2]));
