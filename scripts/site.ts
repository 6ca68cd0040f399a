// Usage: bun run site [--url RELEASE_ADDRESS] [--source ADDRESS_OF_THE_REPOSITORY'S_FILES] [--out FOLDER]
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/base/errors.ts";
import { addressOption, installer, refuse } from "./release/addresses.ts";
import { SEARCH_INDEX } from "./site/names.ts";
import { sitePages } from "./site/pages.ts";

const ROOT = join(import.meta.dir, "..");

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "" },
    source: { type: "string", default: "" },
    out: { type: "string", default: join(ROOT, "dist/site") },
  },
});
const url = addressOption("--url", values.url);
const out = resolve(values.out);

if (existsSync(out) && readdirSync(out).length > 0 && !existsSync(join(out, SEARCH_INDEX))) {
  refuse(`${out} holds something other than the site, and would be emptied. Name another folder in --out.`);
}

try {
  const files = sitePages(ROOT, addressOption("--source", values.source));
  files.set("install.sh", installer(url));
  files.set("icon.svg", Bun.file(join(ROOT, "src/app/dashboard/page/icon.svg")));
  const entrypoints = ["browser.ts", "site.css"].map((name) => join(import.meta.dir, "site", name));
  const { outputs } = await Bun.build({ entrypoints, minify: true, format: "iife" });
  for (const output of outputs) files.set(output.path, output);

  rmSync(out, { recursive: true, force: true });
  for (const [path, content] of files) await Bun.write(join(out, path), content);
  console.log(`The site is in ${out}${url ? "" : ". Its install.sh has no address, as no --url was given"}.`);
} catch (error) {
  refuse(messageOf(error));
}
