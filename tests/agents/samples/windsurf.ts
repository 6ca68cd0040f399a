import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".config/devin/mcp_config.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
};
