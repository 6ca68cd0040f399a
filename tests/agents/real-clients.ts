// The pinned releases that the samples name. They take 1.4 GB, so they are installed and run only on request.
import { join } from "node:path";
import { AGENTS } from "../../src/agents/registry.ts";
import { installInto } from "../support/real-clients-install.ts";
import { type RealClient, sampleOf } from "./sample.ts";

export const wantsAllClients = Boolean(process.env.MOORLINE_TEST_ALL_CLIENTS);

const FOLDER = join(import.meta.dir, "../../.cache/all-clients");
const NODE = `node-linux-${process.arch}`;

const samples = await Promise.all(AGENTS.map(({ name }) => sampleOf(name)));
export const REAL_CLIENTS = samples.flatMap(({ real = [] }, index) =>
  real.map((each) => ({ ...each, name: AGENTS[index].name })),
);

export function installAllClients() {
  const pinned = REAL_CLIENTS.map(({ npmPackage, version }) => [npmPackage, version]);
  installInto(FOLDER, { [NODE]: "24.24.0", ...Object.fromEntries(pinned) });
}

export function programOf({ npmPackage, executable }: RealClient): string[] {
  const path = join(FOLDER, "node_modules", npmPackage, executable);
  return path.endsWith(".js") ? [join(FOLDER, "node_modules", NODE, "bin/node"), path] : [path];
}
