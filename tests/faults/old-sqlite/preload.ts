// With this preloaded, the source that a test imports runs on SQLite 3.39. The test's own connections stay on Bun's,
// as do the stores that it makes for other programs, which bring their own SQLite.
import { readFileSync } from "node:fs";
import { SOURCE, withOldSqlite } from "../variants.ts";
import { OLD_LIBRARY } from "./library.ts";

globalThis.SQLITE_LIBRARY = OLD_LIBRARY;

const users = [...new Bun.Glob("**/*.ts").scanSync({ cwd: SOURCE, absolute: true })].filter((path) =>
  readFileSync(path, "utf8").includes('"bun:sqlite"'),
);
const filter = new RegExp(`^(${users.map(RegExp.escape).join("|")})$`);
const load = ({ path }) => ({ loader: "ts", contents: withOldSqlite(readFileSync(path, "utf8")) });
Bun.plugin({ name: "old-sqlite", setup: (builder) => void builder.onLoad({ filter }, load) });
