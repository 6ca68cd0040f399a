import { afterAll, afterEach, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endSandboxes } from "./sandbox.ts";

// Tests run real processes and a real model on whatever machine there is. This only catches a hang.
setDefaultTimeout(120_000);

const root = mkdtempSync(join(tmpdir(), "moorline-"));
process.env.MOORLINE_TEST_ROOT = root;

afterEach(endSandboxes);
afterAll(() => rmSync(root, { recursive: true, force: true }));
