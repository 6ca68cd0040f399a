import type { Agent } from "../../../agents/profile.ts";
import type { Settings } from "../../../base/settings.ts";
import { byteSize, count } from "../../../base/text.ts";
import { wakeForEmbedding } from "../../../models/embed/queue.ts";
import { openStore } from "../../../store/db/store.ts";
import { backfill, describeBackfill } from "../../../transfer/backfill/backfill.ts";
import { misplacedOffSwitch } from "../../../transfer/backfill/destinations.ts";
import { backfillNowOrLater } from "../../../transfer/backfill/later.ts";
import { askToConfirm, messages, showProgress } from "../terminal.ts";

/** Offers to import each agent's earlier conversations. `--yes` accepts only config edits, not this. */
export async function offerBackfill(agents: Agent[], settings: Settings, mayAsk: boolean): Promise<void> {
  if (settings.mode !== "trusted" || misplacedOffSwitch(settings)) return;
  using store = openStore(settings.home, "write");
  for (const { name, title, history } of agents) {
    if (!history) continue;
    const request = { store, settings, client: name, onProgress: showProgress };
    const { transcripts, bytes } = await backfill({ ...request, dryRun: true });
    if (transcripts === 0) continue;
    const found = `${title} has ${count(transcripts, "earlier transcript")} here (${byteSize(bytes)}).`;
    if (mayAsk && (await askToConfirm(`${found} Make that history searchable?`))) {
      messages.info(describeBackfill(await backfillNowOrLater(request)));
      await wakeForEmbedding(settings);
    } else {
      messages.info(`${found} \`moorline import --from ${name}\` makes that history searchable.`);
    }
  }
}
