import { afterAll, afterEach } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endSandboxes } from "./sandbox.ts";

const root = mkdtempSync(join(tmpdir(), "moorline-"));
process.env.MOORLINE_TEST_ROOT = root;

afterEach(endSandboxes);
afterAll(() => rmSync(root, { recursive: true, force: true }));
