import { homedir } from "node:os";
import { resolve } from "node:path";
import { ConfigFile } from "../../agents/config/config-file.ts";
import { writeAtomically } from "../../agents/files.ts";
import { UsageError } from "../../base/errors.ts";
import { configPath } from "../../base/settings.ts";

const URL_FORM = /^(?:https?|ssh|git|file):\/\/[^-]/;
const SCP_FORM = /^[^-/:][^/:]*:(?!:|\/\/)/;

/**
 * Returns a URL as given, or an absolute path. Git's other transports are refused: they run a program that the URL
 * names.
 */
export function resolveRemote(given: string, folder: string): string {
  const remote = given.trim();
  if (URL_FORM.test(remote) || SCP_FORM.test(remote)) return remote;
  if (remote && !/^-|^[^/]*:/.test(remote)) return resolve(folder, remote.replace(/^~(?=\/|$)/, homedir));
  throw new UsageError(
    `${JSON.stringify(withoutCredentials(given))} is not a git remote. Give an https or ssh address, or a path.`,
  );
}

export function isLocal(remote: string): boolean {
  return /^(?:\/|file:)/.test(remote);
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, "$1");
}

export function rememberRemote(home: string, remote: string): void {
  const config = new ConfigFile(configPath(home));
  config.set(["sync_remote"], remote);
  if (config.text !== config.before)
    writeAtomically(config.path, config.before ? config.text : `${config.text.trim()}\n`);
}
