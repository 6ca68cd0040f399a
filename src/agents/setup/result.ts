import { rmdirSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import type { Change } from "../files.ts";
import type { Client } from "./choose.ts";
import type { Plan } from "./plan.ts";
import { deleteReceipt } from "./receipt.ts";
import { planRegistration, planRemoval, type Registration } from "./register.ts";

/** What happened, or would happen, to one client. One client's error does not stop the others. */
export interface SetupResult {
  client: Client;
  changes: Change[];
  notices: string[];
  error?: string;
}

export type Effect = "preview" | "apply";

export function registerClients(clients: Client[], registration: Registration, effect: Effect): SetupResult[] {
  return clients.map((client) => attempt(client, () => carryOut(planRegistration(client, registration), effect)));
}

export function unregisterClients(clients: Client[], home: string, env: Environment, effect: Effect): SetupResult[] {
  const createdFolders: string[] = [];
  const results = clients.map((client) =>
    attempt(client, () => {
      const plan = planRemoval(client, home, env);
      // Applying writes a receipt, which would create a home for a client that we never touched.
      const result = carryOut(plan, plan.changes.length > 0 ? effect : "preview");
      if (effect === "preview") return result;
      createdFolders.push(...plan.receipt.folders);
      deleteReceipt(plan.home, client.name);
      return result;
    }),
  );
  // Folders are removed after all clients are done, deepest first, since clients share parents such as ~/.config.
  for (const folder of createdFolders.sort((a, b) => b.length - a.length)) removeIfEmpty(folder);
  return results;
}

function carryOut(plan: Plan, effect: Effect): SetupResult {
  return { client: plan.client, changes: effect === "apply" ? plan.apply() : plan.changes, notices: plan.notices };
}

function attempt(client: Client, work: () => SetupResult): SetupResult {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { client, changes: [], notices: [], error: error.message };
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It is gone already, or someone else has put files in it.
  }
}

export function hasError(results: SetupResult[]): boolean {
  return results.some((result) => result.error !== undefined);
}
