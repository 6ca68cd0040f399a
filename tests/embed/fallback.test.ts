import { expect, test } from "bun:test";
import { join } from "node:path";
import { testModels } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

test.skipIf(process.platform !== "linux")(
  "WASM takes over when the system cannot load the native library",
  async () => {
    // The library needs the system's C++ runtime, and Bun does not.
    const LD_LIBRARY_PATH = writeFiles(tempFolder(), { "libstdc++.so.6": "not a library" });
    const box = await sandbox({ model: true, env: { LD_LIBRARY_PATH } });
    await box.json(["remember", "We chose Postgres", "--wait"]);
    expect(await box.found("which database?")).toEqual(["We chose Postgres"]);
    expect((await box.run(["doctor"])).stdout).toMatch(/wasm inference.*native did not load.*libstdc\+\+/);
  },
);

test("on macOS 13 WASM is used, for a plain reason", async () => {
  const [model] = new Bun.Glob("all-MiniLM-L6-v2/**/*.onnx").scanSync({ cwd: await testModels(), absolute: true });
  const home = tempFolder();
  const script = `
    require("node:os").release = () => "22.6.0";
    Object.defineProperty(process, "platform", { value: "darwin" });
    const { openSession } = await import(${JSON.stringify(join(import.meta.dir, "../../src/models/embed/runtime/open.ts"))});
    const { runtime, fallbackReason } = await openSession(process.env.MODEL, { runtime: "auto", threads: 1, home: process.env.HOME });
    console.log(runtime, fallbackReason);`;
  const env = { HOME: home, MODEL: model, ORT_DISABLE_TELEMETRY: "1" };
  expect(await Bun.$`${process.execPath} -e ${script}`.env(env).text()).toBe("wasm it needs macOS 14 or later\n");
});
