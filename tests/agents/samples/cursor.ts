import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".cursor/mcp.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
};
