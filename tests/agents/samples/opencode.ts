import { LISTED_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".config/opencode/opencode.json",
  serverConfig: { mcp: { moorline: LISTED_ENTRY } },
};
