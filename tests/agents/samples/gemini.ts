import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".gemini/settings.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
};
