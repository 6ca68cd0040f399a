import { z } from "zod";
import { TOOL_SETS } from "../../mcp/tool-sets.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  name: "serve",
  description: "Serve MCP on stdin and stdout. Clients start this themselves.",
  examples: ["serve", "serve --tools maintenance"],
  input: z.object({
    tools: z.array(z.enum(TOOL_SETS)).optional().describe("Also offer this set of tools."),
  }),
  async run({ tools = [] }) {
    const { serve } = await import("../../mcp/serve.ts");
    serve(tools);
  },
});
