import type { HookWire } from "../hooks/events.ts";
import { pluginWire } from "../hooks/plugin-wire.ts";
import { TOOLS } from "./tools.ts";

export const wire: HookWire = pluginWire(TOOLS);
