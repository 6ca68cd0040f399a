import type { Tools } from "../steps/tools.ts";

export const TOOLS: Tools = { command: ["bash", "powershell"], edit: ["edit", "write"], read: ["read"] };
