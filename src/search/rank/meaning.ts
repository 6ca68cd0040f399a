import type { Settings } from "../../base/settings.ts";
import { findModel, isInstalled, type Model } from "../../models/embed/models.ts";
import type { Selection } from "../../store/entries/filter.ts";
import { askRunningWorker, askWorker, WorkerUnavailable } from "../../store/ipc/client.ts";

export interface NearestRequest {
  text: string;
  selection: Selection;
  limit: number;
}

export interface NearestReply {
  /** The worker's `modelKey`: only vectors made under it may be compared with `vector`. */
  model: string;
  similarity: Model["similarity"];
  /** The query's float32 vector, in base64. */
  vector: string;
  hits: { key: number; similarity: number }[];
}

/** How long to wait for the worker, and whether to start one. */
export interface WorkerWait {
  waitMs: number;
  start: boolean;
}

/** The entries nearest in meaning, or the reason why this search has to do with keywords. */
export async function nearestInMeaning(
  settings: Settings,
  request: NearestRequest,
  { waitMs, start }: WorkerWait,
): Promise<NearestReply | { unavailable: string }> {
  const model = findModel(settings.model);
  if (!isInstalled(settings.models, model)) return { unavailable: "no model is installed; run `moorline setup`" };
  if (!model.multilingual && isMostlyNonLatin(request.text)) {
    return { unavailable: `${model.name} cannot read this script; a multilingual model can` };
  }
  try {
    const reply = start
      ? await askWorker<NearestReply>(settings, "nearest", request, waitMs)
      : await askRunningWorker<NearestReply>(settings.home, "nearest", request, waitMs);
    return reply ?? { unavailable: "the worker is not running" };
  } catch (error) {
    if (error instanceof WorkerUnavailable) return { unavailable: error.message };
    throw error;
  }
}

// To an English model, any two Russian or Japanese texts look alike.
function isMostlyNonLatin(text: string): boolean {
  const other = text.match(/[^\P{L}\p{sc=Latn}]/gu)?.length ?? 0;
  return other > 0 && other > (text.match(/\p{sc=Latn}/gu)?.length ?? 0);
}
