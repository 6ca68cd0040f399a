import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".config/Claude/claude_desktop_config.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
};
