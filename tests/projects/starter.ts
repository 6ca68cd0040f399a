import { join } from "node:path";
import { PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

export const address = (name: string) => `https://code.example.invalid/${name}.git`;

/** A user with a starter repository, from which apps are cloned. */
export async function withStarter() {
  const box = await sandbox({ env: PATIENT });
  const at = (name: string) => join(box.root, name);
  box.commit({ "src/app.ts": "export const app = 1;\n" }, at("starter"));
  const setOrigin = (name: string, origin = name) =>
    box.git(["remote", "set-url", "origin", address(origin)], at(name));
  function clone(name: string, origin = "templates/starter") {
    box.git(["clone", "-q", at("starter"), at(name)]);
    setOrigin(name, origin);
    return at(name);
  }
  const runIn = (name: string, ...args: string[]) => box.json(args, { cwd: at(name) });
  const save = async (name: string, text: string, ...flags: string[]): Promise<string> =>
    (await runIn(name, "remember", text, "--kind", "decision", ...flags)).id;
  const notesIn = async (name: string): Promise<string[]> =>
    (await runIn(name, "list", "--in", "notes")).entries.map(({ text }) => text).sort();
  return { ...box, at, clone, setOrigin, runIn, save, notesIn };
}

/** Two clones with one note each, which still have the starter as their origin. */
export async function twoApps() {
  const user = await withStarter();
  for (const name of ["shop", "clinic"]) user.clone(name);
  await user.save("shop", "The shop uses Stripe");
  await user.save("clinic", "The clinic uses Keycloak");
  return user;
}

export const SHOP = ["The shop uses Stripe"];
export const CLINIC = ["The clinic uses Keycloak"];
export const BOTH = [...CLINIC, ...SHOP];
