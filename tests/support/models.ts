import { join } from "node:path";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { installModel } from "../../src/models/embed/install.ts";
import { findModel, findReranker } from "../../src/models/embed/models.ts";

const folder = join(import.meta.dir, "../../.cache/models");
const installed = new Map<string, Promise<void>>();

/** The repository's shared models folder, holding the reranker and the default model or the one named. Tests must not change it. */
export async function testModels(name = SETTINGS.model.fallback): Promise<string> {
  await installed.getOrInsertComputed(name, async () => {
    const hub = process.env.HF_ENDPOINT || SETTINGS.hub.fallback;
    for (const model of [findModel(name), findReranker(SETTINGS.reranker.fallback)])
      await installModel({ model, folder, hub });
  });
  return folder;
}
