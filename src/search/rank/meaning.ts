// When a search cannot go by meaning, and has to do with keywords.
import { UserError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { findModel, isInstalled } from "../../models/embed/models.ts";

/** Why the embedding model is of no use for this text, if that can be told without asking the worker. */
export function whyNotByMeaning(settings: Settings, text: string): string | undefined {
  const model = findModel(settings.model);
  if (!isInstalled(settings.models, model)) return "no model is installed; run `moorline setup`";
  if (model.multilingual || !isMostlyNonLatin(text)) return undefined;
  return `${model.name} cannot read this script; a multilingual model can`;
}

/** For `catch`: the message of an expected failure, as of a worker that is late or a model that does not load. */
export function reasonFor(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
}

/** To an English model, any two Russian or Japanese texts look alike. */
function isMostlyNonLatin(text: string): boolean {
  const other = text.match(/[^\P{L}\p{sc=Latn}]/gu)?.length ?? 0;
  return other > 0 && other > (text.match(/\p{sc=Latn}/gu)?.length ?? 0);
}
