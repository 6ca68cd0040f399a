import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".config/Code/User/mcp.json",
  serverConfig: { servers: { moorline: { type: "stdio", ...PLAIN_ENTRY } } },
};
