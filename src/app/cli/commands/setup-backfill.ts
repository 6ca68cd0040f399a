import type { Agent } from "../../../agents/profile.ts";
import type { Settings } from "../../../base/settings.ts";
import { byteSize, count, listed } from "../../../base/text.ts";
import { wakeForEmbedding } from "../../../models/embed/queue.ts";
import { openStore } from "../../../store/db/store.ts";
import { type BackfillRequest, backfill, describeBackfill } from "../../../transfer/backfill/backfill.ts";
import { misplacedOffSwitch } from "../../../transfer/backfill/destinations.ts";
import { backfillNowOrLater } from "../../../transfer/backfill/later.ts";
import { askToConfirm, messages, showProgress } from "../terminal.ts";

/** Offers to import all the agents' earlier conversations at once. `--yes` accepts only config edits, not this. */
export async function offerBackfill(agents: Agent[], settings: Settings, mayAsk: boolean): Promise<void> {
  if (settings.mode !== "trusted" || misplacedOffSwitch(settings)) return;
  using store = openStore(settings.home, "write");
  const requests: BackfillRequest[] = [];
  for (const { name, title } of agents.filter(({ history }) => history)) {
    const request = { store, settings, client: name, onProgress: showProgress };
    const { transcripts, bytes } = await backfill({ ...request, dryRun: true });
    if (transcripts === 0) continue;
    messages.info(`${title} has ${count(transcripts, "earlier transcript")} here (${byteSize(bytes)}).`);
    requests.push(request);
  }
  if (requests.length === 0) return;
  if (mayAsk && (await askToConfirm("Make that history searchable?"))) {
    for (const request of requests) messages.info(describeBackfill(await backfillNowOrLater(request)));
    await wakeForEmbedding(settings);
  } else {
    const commands = requests.map(({ client }) => `\`moorline import --from ${client}\``);
    messages.info(`To make that history searchable, run ${listed(commands, "and")}.`);
  }
}
