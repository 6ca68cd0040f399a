import { z } from "zod";
import { UsageError } from "../../../base/errors.ts";
import { PARSER_COMMAND, serveParent } from "../../../knowledge/code/parsers.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  name: PARSER_COMMAND,
  description: "Parse source files for a running `index`, which starts it.",
  examples: [PARSER_COMMAND],
  input: z.object({}),
  async run() {
    if (!process.send) throw new UsageError("This is started by `moorline index`. Run that instead.");
    serveParent((digests) => process.send?.(digests));
  },
});
