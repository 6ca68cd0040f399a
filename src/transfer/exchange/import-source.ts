import type { Environment } from "../../base/settings.ts";
import type { Units } from "./import-record.ts";

/** The user's environment and folders, from which other programs' stores are located. */
export interface UserFolders {
  env: Environment;
  /** The user's home folder. */
  home: string;
  /** The root of the current project. */
  root: string;
}

export interface ReadOptions extends UserFolders {
  /** The names of the projects that exist. */
  projects: string[];
  /** The folders of those projects on this machine, and the current one's. */
  folders: string[];
  /** Whether a model's reasoning is wanted too. */
  thinking: boolean;
  maxUnpackedBytes: number;
}

/** An importer for one kind of store. It never writes to what it reads. */
export interface Source {
  /** What `--from` takes. */
  name: string;
  title: string;
  /** Where the program keeps its store. The paths need not exist. */
  usualPlaces?(userFolders: UserFolders): (string | undefined)[];
  /** Whether the file or folder, which exists, holds such a store. */
  recognises(path: string): boolean;
  read(path: string, options: ReadOptions): Units;
}
