import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { clip, count } from "../../base/text.ts";
import { localMinute } from "../../base/time.ts";
import { explainStoreError, readOnlyError } from "../../store/db/errors.ts";
import { isWritable, storePath } from "../../store/db/store.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import type { Repaired } from "../../transfer/repair/repair.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import type { WithBeforeOpen } from "../service.ts";

type RepairResult = (Repaired & { problem: string }) | undefined;

const entries = (amount: number): string => count(amount, "entry", "entries");

export const repair: WithBeforeOpen = {
  ...defineOperation({
    name: "repair",
    description: "Rebuild a damaged store from what can be read of it and from its backups. The original is kept.",
    examples: ["repair", "repair --yes"],
    access: "write",
    input: z.object({ yes: flag("Do not ask.") }),
    async run({ outcome }: { yes?: boolean; outcome?: RepairResult }, { settings }) {
      if (!outcome) return { repaired: false as const };
      await wakeWorker(settings);
      return { repaired: true as const, ...outcome };
    },
    render: (result) =>
      result.repaired ? describeRepair(result) : "The store is sound, so there is nothing to repair.",
    notices: (result) =>
      result.repaired
        ? [`The original is kept in ${result.kept}. No purge reaches it: delete it once you are sure.`]
        : [],
  }),
  async beforeOpen(input, { home }, { confirm, progress }) {
    const { repairReason } = await import("../../transfer/repair/damage.ts");
    const { repairStore } = await import("../../transfer/repair/repair.ts");
    const path = storePath(home);
    if (!isWritable(home) || !isWritable(path)) throw readOnlyError(path);
    try {
      progress("Checking the store");
      const need = repairReason(home);
      if (!need) return input;
      const problem = `${path} ${need}.`;
      if (!input.yes && !(await confirm(`${problem} Move it to the backups, and build a new store?`))) {
        throw new UsageError(
          `${problem} Nothing was changed. With --yes it is kept, and a new store is built from it.`,
        );
      }
      return { ...input, outcome: { problem, ...(await repairStore(home, progress)) } satisfies RepairResult };
    } catch (error) {
      throw explainStoreError(error, path);
    }
  },
};

function describeRepair({
  from_store,
  from_backup,
  from_history,
  doubtful,
  lost,
  damaged_tables,
  backup,
}: Repaired): string {
  const sources = [
    from_store > 0 && `${from_store} from the store itself`,
    from_backup > 0 && `${from_backup} from the backup of ${backup && localMinute(backup.created_at)}`,
    from_history > 0 && `${from_history} from their history`,
  ].filter(Boolean);
  const since = backup ? `since ${localMinute(backup.created_at)}` : "there, as there was no backup";
  const others = damaged_tables.filter((table) => table !== "entries" && table !== "vectors" && table !== "jobs");
  return [
    `Rebuilt the store with ${entries(from_store + from_backup + from_history)}${sources.length > 0 ? `: ${sources.join(", ")}` : ""}.`,
    lost === null && `Too little could be read to tell what is lost. That may be anything that was saved ${since}.`,
    doubtful.length > 0 &&
      `The wording of ${entries(doubtful.length)} could not be checked: ${clip(doubtful.map(shortId).join(" "), 200)}`,
    lost === 0 && "No entry was lost.",
    lost && `Up to ${entries(lost)} could not be recovered. Messages come back if their transcripts are still there.`,
    lost !== null && others.length > 0 && `Damage to ${others.join(", ")} may have cost what was changed ${since}.`,
    "The worker now indexes the code and links the notes again. `moorline status --wait` sees that through.",
  ]
    .filter(Boolean)
    .join("\n");
}
