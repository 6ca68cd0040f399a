// Executables built from this source with one thing changed.
// Usage, to run any test on another SQLite: bun tests/faults/variants.ts LIBRARY OUTFILE
import { join } from "node:path";

const SOURCE = join(import.meta.dir, "../../src");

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

/** `library` is the path of a libsqlite3, or its name for the system's. */
export function buildOnSqlite(library: string, outfile: string) {
  const standIn = JSON.stringify(join(import.meta.dir, "system-sqlite.ts"));
  return build(outfile, (source) => source.replace('"bun:sqlite"', standIn), {
    SQLITE_LIBRARY: JSON.stringify(library),
  });
}

/** A later release, with one more migration. */
export function buildLater(version: string, migration: string, outfile: string) {
  return build(outfile, (source, path) => {
    if (path.endsWith("store/db/migrations.ts")) return `${source}MIGRATIONS.push(${JSON.stringify(migration)});`;
    return source.replace(/^import \{ version \} from ".*package.json";/m, `const version = "${version}";`);
  });
}

if (import.meta.main) console.log(await buildOnSqlite(Bun.argv[2], Bun.argv[3]));
