import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { count, oneLine } from "../../base/text.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { editedTwice } from "../../store/entries/sync-conflicts.ts";
import { normaliseRemote, readAliases } from "../../store/projects/aliases.ts";
import { finishJobs, flag, WAIT } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { listing, viewsOf } from "../view.ts";

const NAMED_FILES = 10;

export const sync = defineOperation({
  name: "sync",
  description: "Exchange every project's notes with your other machines, through a private git remote.",
  examples: ["sync /mnt/usb/memory.git", "sync"],
  access: "write",
  positionals: ["remote"],
  input: z.object({
    remote: z.string().optional().describe("A git URL or path. Once it has worked, it is kept in config.toml."),
    yes: flag("Do not ask, even if the remote is also a project's."),
    wait: WAIT,
  }),
  async run(input, context) {
    const { store, settings, cwd, progress } = context;
    const { rememberRemote, resolveRemote, withoutCredentials } = await import("../../transfer/sync/remote.ts");
    const { syncWith } = await import("../../transfer/sync/sync.ts");
    if (input.remote === undefined && settings.sync_remote === "none") {
      throw new UsageError("No remote is set. Make an empty private git repository, then run `moorline sync URL`.");
    }
    const remote = resolveRemote(input.remote ?? settings.sync_remote, input.remote ? cwd : settings.home);
    if (input.remote && remote !== settings.sync_remote && !input.yes) await confirmIfProjectRemote(remote, context);
    const synced = syncWith(store, remote, progress);
    if (input.remote) rememberRemote(settings.home, remote);
    if (input.wait) await finishJobs(context);
    const conflicts = await viewsOf(entriesBySeq(store, editedTwice(store)), context);
    return { remote: withoutCredentials(remote), ...synced, conflicts };
  },
  render({ remote, received, sent, purged, conflicts }, style) {
    const summary =
      received + sent + purged === 0
        ? `Up to date with ${remote}.`
        : `Synced with ${remote}: ${received} received, ${sent} sent${purged > 0 ? `, ${purged} purged here` : ""}.`;
    if (conflicts.length === 0) return summary;
    return [
      `${summary}\n\n${count(conflicts.length, "note")} had edits on two machines that disagree. The later one shows:`,
      listing(conflicts, style),
      "`moorline history ID` has both. Settle each with `revise`, `rollback` or `confirm`.",
    ].join("\n");
  },
  notices: ({ skipped }) => [
    ...skipped.slice(0, NAMED_FILES).map(({ path, message }) => oneLine(`Skipped ${path} on the remote: ${message}`)),
    ...(skipped.length > 0 ? ["Upgrade Moorline here, or delete what is damaged from the `moorline` branch."] : []),
  ],
  failed: ({ skipped }) => skipped.length > 0,
});

/**
 * Asks before syncing with a project's own repository. That is an easy mistake, and would give its readers the private
 * notes of every project.
 */
async function confirmIfProjectRemote(remote: string, { store, workspace, cwd, confirm }: Context): Promise<void> {
  const value = normaliseRemote(remote, cwd);
  const checkout = workspace.checkout();
  const isProjectRemote =
    store.value(
      "SELECT 1 FROM project_aliases WHERE value = ?1 UNION ALL SELECT 1 FROM places WHERE path = ?1",
      value,
    ) ||
    (checkout && readAliases(checkout).some((alias) => alias.value === value));
  const warning = "That is a project's repository. Whoever can read it would get all your private notes.";
  if (!isProjectRemote || (await confirm(`${warning} Sync with it?`))) return;
  throw new UsageError(`${warning} Name a private one, or add --yes. For team notes, use \`moorline share\`.`);
}
