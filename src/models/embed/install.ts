import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { proxyOptionFor } from "../../base/proxy.ts";
import { type Download, installedPath, type ModelFile } from "./models.ts";
import { matchesPin, writePinned } from "./pinned-file.ts";

export interface InstallOptions {
  model: Download;
  /** The models folder. */
  folder: string;
  hub: string;
  /** A local folder to copy from. With it, the hub is never contacted. */
  from?: string;
  /** In bytes, over the files that have to be fetched. */
  onProgress?(done: number, total: number): void;
}

/** The paths, as the model's row gives them, of the files that are missing or fail their checksum. */
export async function verifyModel(folder: string, model: Download): Promise<string[]> {
  if (model.stamp) return [];
  const sound = await Promise.all(model.files.map((file) => matchesPin(installedPath(folder, model, file), file)));
  return model.files.filter((_, index) => !sound[index]).map((file) => file.path);
}

/** Fetches whichever files are missing or corrupt. A failure leaves no part of the failed file behind. */
export async function installModel(options: InstallOptions): Promise<"present" | "installed"> {
  const { model, folder, hub, from, onProgress } = options;
  const unsound = await verifyModel(folder, model);
  const wanted = model.files.filter((file) => unsound.includes(file.path));
  const total = wanted.reduce((sum, file) => sum + (file.madeFrom ?? file).bytes, 0);
  let done = 0;
  for (const file of wanted) {
    try {
      await installFile(file, options, (bytes) => onProgress?.(done + bytes, total));
    } catch (cause) {
      const failure = `Could not install ${file.path} of ${model.name} from ${from || withoutPassword(hub)}`;
      const advice = from
        ? `Supply a folder with the files of ${model.repo} at revision ${model.revision}.`
        : "Run `moorline setup` to try again, or name another hub in HF_ENDPOINT.";
      throw new UserError(`${failure}: ${messageOf(cause).replace(/\.$/, "")}. ${advice}`, { cause });
    }
    done += (file.madeFrom ?? file).bytes;
  }
  return wanted.length > 0 ? "installed" : "present";
}

async function installFile(file: ModelFile, options: InstallOptions, onBytes: (bytes: number) => void): Promise<void> {
  const { model, folder, hub, from } = options;
  const path = installedPath(folder, model, file);
  if (file.madeFrom && !(from && copiesOf(from, model, file).length > 0)) {
    const published = installedPath(folder, model, file.madeFrom);
    await installFile(file.madeFrom, options, onBytes);
    const { bertToOnnx } = await import("./convert/bert.ts");
    await writePinned(path, file, [bertToOnnx(published, file.madeFrom.architecture)]);
    return rmSync(published, { force: true });
  }
  const chunks = from ? Bun.file(await soundCopy(from, model, file)).stream() : download(hub, model, file);
  await writePinned(path, file, chunks, onBytes);
}

async function* download(hub: string, model: Download, file: ModelFile): AsyncIterable<Uint8Array> {
  const request = (revision: string): Promise<Response> =>
    fetch(`${hub.replace(/\/+$/, "")}/${model.repo}/resolve/${revision}/${file.path}`, proxyOptionFor(hub));
  let response = await request(model.revision);
  // Some mirrors keep no history. The checksum guards the file whichever revision it came from.
  if (response.status === 404) response = await request("main");
  if (!response.ok) throw new Error(`the hub answered with HTTP ${response.status}`);
  try {
    yield* response.body ?? [];
  } catch (cause) {
    throw new Error("the connection was cut", { cause });
  }
}

/** Looks in a clone of the repository, a models folder, a folder of clones and Hugging Face's cache. */
function copiesOf(from: string, model: Download, file: ModelFile): string[] {
  const snapshots = join(from, `models--${model.repo.replace("/", "--")}`, "snapshots");
  const cached = existsSync(snapshots) ? readdirSync(snapshots).map((name) => join(snapshots, name)) : [];
  const roots = [join(from, model.name), join(from, model.repo), ...cached, from];
  return roots.map((root) => join(root, file.path)).filter((path) => existsSync(path));
}

async function soundCopy(from: string, model: Download, file: ModelFile): Promise<string> {
  const copies = copiesOf(from, model, file);
  for (const copy of copies) if (await matchesPin(copy, file)) return copy;
  throw new Error(copies.length > 0 ? `${copies[0]} fails its checksum` : "the folder has no such file");
}

function withoutPassword(url: string): string {
  return url.replace(/\/\/[^/]*@/, "//");
}
