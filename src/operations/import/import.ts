import { statSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { importUnits } from "../../exchange/import/pipeline.ts";
import { lineUnits } from "../../exchange/sources/json-lines.ts";
import { finishJobs, WAIT } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { redactionNotice } from "../view.ts";

export const importEntries = defineOperation({
  name: "import",
  description: "Read entries from a JSON Lines file. Running it again adds nothing.",
  examples: ["import notes.jsonl --wait", "import - --project api < notes.jsonl"],
  access: "write",
  positionals: ["file"],
  input: z.object({ file: z.string().describe("The file, or `-` for stdin."), wait: WAIT }),
  async run({ file, wait }, context) {
    const { store, workspace, cwd, progress } = context;
    const report = await importUnits(store, { source: "jsonl", path: file }, lineUnits(openInput(file, cwd)), {
      workspace,
      onProgress: ({ imported, skipped }) => progress(`${count(imported + skipped, "line")} read`),
    });
    if (wait) await finishJobs(context);
    return report;
  },
  render({ imported, skipped, failed }) {
    const rest = [skipped && `${skipped} already known`, failed && `${count(failed, "line")} refused`].filter(Boolean);
    return `${[`Imported ${count(imported, "entry", "entries")}`, ...rest].join("; ")}.`;
  },
  notices: ({ errors, failed, redacted }) => [
    ...errors.map(({ line, message }) => `Line ${line}: ${message}`),
    ...(failed > errors.length ? [`And ${count(failed - errors.length, "more line")}.`] : []),
    ...redactionNotice(redacted),
  ],
  failed: ({ failed }) => failed > 0,
});

function openInput(file: string, cwd: string): AsyncIterable<Uint8Array> {
  if (file === "-") return Bun.stdin.stream();
  const path = resolve(cwd, file);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) return Bun.file(path).stream();
  throw new UserError(`${path} ${found ? "is a folder" : "does not exist"}. Give the path of a JSON Lines file.`);
}
