import type { Settings } from "../../base/settings.ts";
import type { Selection } from "../../store/entries/filter.ts";
import { runningWorkerClient, workerClient } from "../../store/ipc/client.ts";
import type { Model } from "./models.ts";
import type { Space } from "./spaces.ts";

/** Enough for a cold worker to load its model. After that, a search goes by keywords. */
const NEAREST_WAIT_MS = 4000;
const RERANK_WAIT_MS = 20_000;

/** The worker's calls that run a model. */
export interface ModelCalls {
  /** The entries nearest in meaning to a text, best first. */
  nearest(request: NearestRequest): Promise<NearestReply>;
  /** The cross-encoder's score for each passage that it read, in their order. */
  rerank(request: RerankRequest): Promise<number[]>;
}

export interface NearestRequest {
  text: string;
  selection: Selection;
  limit: number;
}

export interface NearestReply {
  similarity: Model["similarity"];
  /** For each space that was searched: the `vectorKey` of what it may be compared with, and the query's float32 vector in base64. */
  queries: Partial<Record<Space, { key: string; vector: string }>>;
  hits: { key: number; similarity: number }[];
}

export interface RerankRequest {
  query: string;
  passages: string[];
  /** The worker stops once it has read this many, which bounds the time. */
  tokens: number;
}

/** The models as a command or a tool reaches them. A worker is started only for a store that it can write to. */
export function modelClient(settings: Settings, { writable }: { writable: boolean }): ModelCalls {
  const waiting = (waitMs: number): ModelCalls =>
    writable ? workerClient<ModelCalls>(settings, waitMs) : runningWorkerClient<ModelCalls>(settings.home, waitMs);
  return { nearest: waiting(NEAREST_WAIT_MS).nearest, rerank: waiting(RERANK_WAIT_MS).rerank };
}
