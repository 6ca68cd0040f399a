import { BROWSER } from "../dashboard/browser.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { TOKEN } from "./fixture-app.ts";

export async function projectWith(contract: string, files = {}) {
  const box = await sandbox({ env: { PROOF_KEY: TOKEN, MOORLINE_PROOF_BROWSER: BROWSER ?? "auto" } });
  box.commit({ ".moorline/proof.toml": contract, "src/app.js": "serve();\n", ...files });
  return box;
}

/** `failed` has the details of each failed check, by its name. */
export async function prove(box: Sandbox, origin: string, flags: string[] = [], env = {}) {
  const { stdout, stderr, code } = await box.run(["proof", origin, ...flags, "--json"], { env });
  if (!stdout) throw new Error(stderr);
  const run = JSON.parse(stdout);
  const failed = run.checks.filter(({ outcome }) => outcome === "failed").map(({ name, details }) => [name, details]);
  return { ...run, code, failed: Object.fromEntries(failed) };
}
