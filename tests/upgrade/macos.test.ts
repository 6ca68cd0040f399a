// What can be checked of the macOS build on any machine.
import { beforeAll, expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadCommand } from "../../scripts/release/mach-o.ts";
import { signatureFault } from "../../scripts/release/signature.ts";
import { OLDEST_MACOS } from "../../src/models/embed/runtime/native.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { ROOT } from "./user.ts";

const LC_CODE_SIGNATURE = 0x1d;
const LC_BUILD_VERSION = 0x32;
const NATIVE = ["libonnxruntime.1.dylib", "onnxruntime_binding.node"].map((name) =>
  readFileSync(join(ROOT, "node_modules/onnxruntime-node/bin/napi-v6/darwin/arm64", name)),
);

const build = (outfile: string, bunFlags: string[] = [], flags: string[] = []) =>
  Bun.$`${process.execPath} ${bunFlags} scripts/build.ts --target darwin-arm64 --outfile ${outfile} ${flags}`
    .cwd(ROOT)
    .quiet()
    .nothrow();

let executable: Buffer;
beforeAll(async () => {
  const outfile = join(tempFolder(), "moorline");
  const built = await build(outfile);
  expect(built.exitCode, built.stderr.toString()).toBe(0);
  executable = readFileSync(outfile);
}, 300_000);

test("the trimmed executable and the libraries that it unpacks match their signatures", () => {
  expect([executable, ...NATIVE].map(signatureFault)).toEqual([undefined, undefined, undefined]);
});

test("each fault that Bun's signatures have had is found", () => {
  const [, sound] = NATIVE;
  const commandOf = (file: Buffer) => loadCommand(file, LC_CODE_SIGNATURE);
  const start = commandOf(sound).readUInt32LE(8);

  const lastPage = Buffer.from(sound);
  lastPage[start - 1] ^= 1;
  expect(signatureFault(lastPage)).toMatch(/^page (\d+) of \1 does not match/);
  expect(signatureFault(Buffer.concat([sound, Buffer.alloc(16)]))).toContain("does not end where the file does");
  const cut = Buffer.from(sound.subarray(0, start + 200));
  commandOf(cut).writeUInt32LE(200, 12);
  expect(signatureFault(cut)).toContain("cut short");
  const unsigned = Buffer.from(sound);
  commandOf(unsigned).writeUInt32LE(0);
  expect(signatureFault(unsigned)).toContain("not signed");
});

test("on a Mac the build is signed and then checked, and replaces the old one only if it passes", async () => {
  const tools = writeFiles(tempFolder(), {
    "mac.ts": 'Object.defineProperty(process, "platform", { value: "darwin" });',
    "entry.ts": "console.log(1);",
    codesign: '#!/bin/sh\necho "$1" >> "$0.log"\n[ "$1" != "$REFUSED" ] || { echo "invalid signature" >&2; exit 1; }',
  });
  chmodSync(join(tools, "codesign"), 0o755);
  const outfile = join(writeFiles(tempFolder(), { moorline: "old" }), "moorline");
  const buildWith = (REFUSED: string) =>
    build(outfile, ["--preload", join(tools, "mac.ts")], ["--entry", join(tools, "entry.ts")]).env({
      ...process.env,
      PATH: `${tools}:${process.env.PATH}`,
      REFUSED,
    });

  const refused = await buildWith("--verify");
  expect([refused.exitCode, refused.stderr.toString()]).toEqual([
    1,
    expect.stringContaining("kept: invalid signature"),
  ]);
  expect(readFileSync(join(tools, "codesign.log"), "utf8")).toBe("--force\n--verify\n");
  expect([readdirSync(join(outfile, "..")), readFileSync(outfile, "utf8")]).toEqual([["moorline"], "old"]);

  expect((await buildWith("--force")).exitCode).toBe(0);
  expect(signatureFault(readFileSync(outfile))).toBeUndefined();
});

test("the oldest macOS that we state is the one in the files' headers", () => {
  const oldest = (file: Buffer) => loadCommand(file, LC_BUILD_VERSION).readUInt32LE(12) / 0x10000;
  expect(NATIVE.map(oldest)).toEqual([OLDEST_MACOS.version, OLDEST_MACOS.version]);
  for (const page of ["README.md", "docs/installing.md"]) {
    const text = readFileSync(join(ROOT, page), "utf8");
    expect(text).toContain(`macOS ${oldest(executable)} or later`);
    expect(text).toContain(`macOS ${OLDEST_MACOS.version}`);
  }
});
