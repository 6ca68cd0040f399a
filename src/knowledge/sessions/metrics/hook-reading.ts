// Hooks import this file, so it stays light.

import { existsSync } from "node:fs";
import type { HookEvent } from "../../../agents/hooks/events.ts";
import { agentNamed } from "../../../agents/registry.ts";
import type { Settings } from "../../../base/settings.ts";
import { locateCheckout, readHead } from "../../../store/projects/checkout.ts";
import type { HookReading } from "../spool.ts";

export function hookReading(event: HookEvent, settings: Settings, injected: string): HookReading | undefined {
  if (!settings.metrics || settings.mode !== "trusted" || settings.disable) return undefined;
  const reading = { ms: performance.now(), bytes: Buffer.byteLength(injected), window: event.window };
  const wantsBranch =
    agentNamed(event.client)?.history?.statesBranchOnce && event.name === "turn-end" && existsSync(`${event.cwd}/`);
  const branch = wantsBranch ? readHead(locateCheckout(event.cwd)).branch : undefined;
  return { ...reading, tag: settings.task || undefined, branch };
}
