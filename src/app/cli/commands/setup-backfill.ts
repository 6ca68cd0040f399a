import type { Client } from "../../../agents/table.ts";
import type { Settings } from "../../../base/settings.ts";
import { byteSize, count } from "../../../base/text.ts";
import { wakeForEmbedding } from "../../../models/embed/queue.ts";
import { openStore } from "../../../store/db/store.ts";
import { backfill, describeBackfill } from "../../../transfer/backfill/backfill.ts";
import { straySwitchIn } from "../../../transfer/backfill/destinations.ts";
import { backfillNowOrLater } from "../../../transfer/backfill/later.ts";
import { askToConfirm, showProgress, tell } from "../terminal.ts";

/** Offers to read each agent's earlier conversations. `--yes` agrees to edits of config files, not to this. */
export async function offerBackfill(clients: Client[], settings: Settings, mayAsk: boolean): Promise<void> {
  if (settings.mode !== "trusted" || straySwitchIn(settings)) return;
  using store = openStore(settings.home, "write");
  for (const { agent, title } of clients) {
    if (!agent) continue;
    const request = { store, settings, client: agent.name, onProgress: showProgress };
    const { transcripts, bytes } = await backfill({ ...request, dryRun: true });
    if (transcripts === 0) continue;
    const history = `${title} has ${count(transcripts, "earlier transcript")} here (${byteSize(bytes)}).`;
    if (mayAsk && (await askToConfirm(`${history} Make that history searchable?`))) {
      tell(describeBackfill(await backfillNowOrLater(request)));
      await wakeForEmbedding(settings);
    } else {
      tell(`${history} \`moorline import --from ${agent.name}\` makes that history searchable.`);
    }
  }
}
