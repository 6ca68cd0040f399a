import type { Settings } from "../../base/settings.ts";
import { byteSize, count } from "../../base/text.ts";
import type { Client } from "../../clients/table.ts";
import { findTranscripts } from "../../clients/transcripts/find.ts";
import { wakeForEmbedding } from "../../ipc/queue.ts";
import { describeBackfill } from "../../sessions/backfill.ts";
import { backfillNowOrLater } from "../../sessions/backfill-later.ts";
import { isUpToDate } from "../../sessions/ingest.ts";
import { openStore } from "../../store/store.ts";
import { askToConfirm, showProgress, tell } from "../terminal.ts";

/** Offers to read each agent's earlier conversations. `--yes` agrees to edits of config files, not to this. */
export async function offerBackfill(clients: Client[], settings: Settings, mayAsk: boolean): Promise<void> {
  if (settings.mode !== "trusted") return;
  using store = openStore(settings.home, "write");
  for (const { agent, title } of clients) {
    if (!agent) continue;
    const unread = findTranscripts(agent.name).filter(({ client, path }) => !isUpToDate(store, client, path));
    if (unread.length === 0) continue;
    const size = byteSize(unread.reduce((sum, { bytes }) => sum + bytes, 0));
    const history = `${title} has ${count(unread.length, "earlier transcript")} here (${size}).`;
    if (mayAsk && (await askToConfirm(`${history} Make that history searchable?`))) {
      tell(
        describeBackfill(await backfillNowOrLater({ store, settings, client: agent.name, onProgress: showProgress })),
      );
      await wakeForEmbedding(settings);
    } else {
      tell(`${history} \`moorline import --from ${agent.name}\` makes that history searchable.`);
    }
  }
}
