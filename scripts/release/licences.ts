// The licences of all that is inside the executable, found by asking the bundler what it takes in.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const ROOT = join(import.meta.dir, "../..");
const RULE = "=".repeat(80);
const BUNDLES = [
  { entrypoints: [join(ROOT, "src/app/main.ts")], target: "bun" },
  { entrypoints: [join(ROOT, "src/app/dashboard/page/index.html")], target: "browser" },
] satisfies Bun.BuildConfig[];

/** The holders of the MIT-licensed packages that come with no licence file. Any other such package stops a release. */
const HOLDERS: Record<string, string> = {
  "bezier-js": "Pomax",
  "onnxruntime-common": "Microsoft Corporation",
  "onnxruntime-node": "Microsoft Corporation",
  "onnxruntime-web": "Microsoft Corporation",
};

const read = (...path: string[]): string => readFileSync(join(...path), "utf8").trim();

export async function thirdPartyLicences(): Promise<string> {
  const folders = new Set<string>();
  for (const bundle of BUNDLES) {
    const { metafile } = await Bun.build({ ...bundle, metafile: true });
    for (const input of Object.keys(metafile?.inputs ?? {})) {
      const [folder] = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(resolve(input)) ?? [];
      if (folder) folders.add(folder);
    }
  }
  const sections = [
    "Moorline's executable contains the software below.\n" +
      "ONNX Runtime lists the libraries within it in ThirdPartyNotices.txt, at https://github.com/microsoft/onnxruntime.",
    `Bun ${Bun.version}\n\n${read(ROOT, "node_modules/bun-types/docs/project/license.mdx").replace(/^---.*?---\s*/s, "")}`,
    ...[...folders].map(sectionOf).sort(),
  ];
  return `${sections.join(`\n\n${RULE}\n`)}\n`;
}

function sectionOf(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.length > 0 ? files.map((file) => read(folder, file)) : [mitLicence(name, license)];
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}

function mitLicence(name: string, license: string): string {
  const holder = license === "MIT" && HOLDERS[name];
  if (!holder) throw new Error(`${name} has no licence file. Look its terms up, and add it to ${import.meta.path}.`);
  return read(ROOT, "LICENSE").replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
}
