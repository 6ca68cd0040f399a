import { messageOf, UserError } from "../../../base/errors.ts";
import type { Settings } from "../../../base/settings.ts";
import { oneLine } from "../../../base/text.ts";
import { importEntries } from "../../../operations/exchange/import.ts";
import { openStore } from "../../../store/db/store.ts";
import { findStores } from "../../../transfer/exchange/import/run.ts";
import { pastImports } from "../../../transfer/exchange/import/undo.ts";
import { commandFor } from "../from-operation.ts";
import { askToConfirm, messages } from "../terminal.ts";

/** Offers each store of `import --list` that was not imported yet. `--yes` accepts only config edits, not this. */
export async function offerImport(settings: Settings, mayAsk: boolean): Promise<void> {
  if (settings.mode !== "trusted") return;
  using store = openStore(settings.home, "write");
  const imported = new Set(pastImports(store).flatMap(({ path, finished }) => (finished ? path : [])));
  for (const { source, title, path } of findStores(process.cwd()).filter(({ path }) => !imported.has(path))) {
    const found = `${title} has a store at ${oneLine(path)}.`;
    if (!mayAsk || !(await askToConfirm(`${found} Import it? It is only read.`))) {
      messages.info(`${found} \`moorline import --from ${source}\` brings it in.`);
      continue;
    }
    try {
      await commandFor(importEntries).run({ file: path, from: source }, { settings, json: false, rest: [] });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      messages.info(`It was not imported: ${messageOf(error)}`);
    }
  }
}
