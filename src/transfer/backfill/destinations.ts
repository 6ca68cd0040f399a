// Decides, for a backfill, which home each transcript goes to.
import { existsSync } from "node:fs";
import { historyOf, type TranscriptFile } from "../../agents/history.ts";
import { describeStrayKey, strayKeys } from "../../base/config-keys.ts";
import { UserError } from "../../base/errors.ts";
import {
  allHomes,
  configPath,
  type Homes,
  hasPerFolderSettings,
  loadSettings,
  readConfig,
  type Settings,
} from "../../base/settings.ts";
import { absorbSpool } from "../../knowledge/sessions/absorb.ts";
import { type Beginning, markedBeginning, statedBeginning } from "../../knowledge/sessions/beginning.ts";
import { disablingTable, noteTableUsed } from "../../knowledge/sessions/disabled-projects.ts";
import { inheritPauses } from "../../knowledge/sessions/inherited-pauses.ts";
import { openStore, type Store, storePath } from "../../store/db/store.ts";
import { projectOfRemote } from "../../store/projects/by-remote.ts";
import { homeAt } from "../../store/projects/homes.ts";

interface Destination {
  settings: Settings;
  store: Store;
}

export class Destinations {
  readonly #settings = new Map<string, Settings>();
  readonly #stores = new Map<string, Store>();
  readonly #opened = new DisposableStack();
  readonly #filesById = new Map<string, TranscriptFile>();

  constructor(
    private readonly here: Destination,
    files: TranscriptFile[],
    private readonly dryRun: boolean,
  ) {
    const { settings, store } = here;
    const stray = misplacedOffSwitch(settings);
    if (stray) throw new UserError(`Nothing was read. ${stray}`);
    for (const home of allHomes(settings)) {
      this.#settings.set(home, home === settings.home ? settings : loadSettings(process.env, home));
    }
    this.#stores.set(settings.home, store);
    // What hooks excluded may still be waiting in the spool.
    if (!dryRun) absorbSpool(store, settings);
    for (const file of files) this.#filesById.set(historyOf(file.client).idOf(file.path), file);
  }

  /** The settings of the file's home. Nothing if its project or home is switched off, or its folder is not known. */
  async settingsFor(file: TranscriptFile): Promise<Settings | undefined> {
    if (!hasPerFolderSettings(this.here.settings)) return this.here.settings;
    const beginning = await this.#beginningOf(file, new Set());
    const settings = beginning && this.#settings.get(beginning.home);
    if (!beginning || settings?.mode !== "trusted") return undefined;
    // `disable` in the main home turns off only the hooks. Set for another home alone, it switches that home off.
    if (settings.disable && !this.#settings.get(settings.mainHome)?.disable) return undefined;
    const table = disablingTable(settings, this.existingStore(settings), beginning.folder, beginning.remote);
    if (table !== undefined && !this.dryRun) noteTableUsed(settings.home, table);
    return table === undefined ? settings : undefined;
  }

  existingStore(settings: Settings): Store | undefined {
    return existsSync(storePath(settings.home)) ? this.storeOf(settings) : undefined;
  }

  storeOf(settings: Settings): Store {
    return this.#stores.getOrInsertComputed(settings.home, (home) => {
      const store = this.#opened.use(openStore(home, this.dryRun ? "read" : "write"));
      if (this.dryRun) return store;
      inheritPauses(store, settings);
      absorbSpool(store, settings);
      return store;
    });
  }

  [Symbol.dispose](): void {
    this.#opened.dispose();
  }

  async #beginningOf(file: TranscriptFile, seen: Set<TranscriptFile>): Promise<Beginning | undefined> {
    const stated = await statedBeginning(file.client, file.path);
    if (!stated) return undefined;
    const parentId = stated.relation === "subagent" ? stated.parentId : undefined;
    const id = parentId ?? stated.id;
    const parent = parentId && this.#filesById.get(parentId);
    const inherited = parent && !seen.has(parent) && (await this.#beginningOf(parent, seen.add(parent)));
    if (inherited) return inherited;
    const { cwd: folder, remote } = stated;
    return markedBeginning(this.here.settings, id) ?? { folder, remote, home: this.#homeOf(id, folder, remote) };
  }

  /** A worktree that was removed no longer shows its repository, but a routed store may know it or its remote. */
  #homeOf(conversation: string, folder: string, remote: string | undefined): string {
    const sql = "SELECT 1 FROM conversations WHERE id = ? OR root = ?";
    const remembers = (settings: Settings): unknown => {
      const store = settings.home !== settings.mainHome && this.existingStore(settings);
      return store && (store.value(sql, conversation, folder) || (remote && projectOfRemote(store, remote)));
    };
    const remembering = existsSync(folder) ? undefined : this.#settings.values().find(remembers);
    return remembering?.home ?? homeAt(this.here.settings, folder);
  }
}

/** Describes a misplaced off switch in a config file. That stops a backfill, as its project cannot be known. */
export function misplacedOffSwitch(homes: Homes): string | undefined {
  for (const home of allHomes(homes)) {
    const stray = strayKeys(readConfig(home)).find(({ meant, project }) => meant && project === undefined);
    if (stray) return `In ${configPath(home)}, ${describeStrayKey(stray)}`;
  }
  return undefined;
}
