import { join } from "node:path";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { installModel } from "../../src/embed/install.ts";
import { findModel } from "../../src/embed/models.ts";

const folder = join(import.meta.dir, "../../.cache/models");

/** The repository's shared models folder, holding the default model or the one named. Tests must not change it. */
export async function testModels(name = SETTINGS.model.fallback): Promise<string> {
  await installModel({ model: findModel(name), folder, hub: process.env.HF_ENDPOINT || SETTINGS.hub.fallback });
  return folder;
}
