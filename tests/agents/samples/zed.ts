import { PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".config/zed/settings.json",
  serverConfig: { context_servers: { moorline: PLAIN_ENTRY } },
};
