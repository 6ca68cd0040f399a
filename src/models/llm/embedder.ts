// Embeddings from a provider, in place of the local model.

import { redactSecrets } from "../../base/redact/secrets.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import { calibrate } from "../embed/calibrate.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Model } from "../embed/models.ts";
import { inverseLength } from "../embed/quantise.ts";
import { paidCall } from "./call.ts";
import type { Payer } from "./meter.ts";
import { ModelFailure } from "./provider.ts";
import { parseRoute, type Route } from "./routes.ts";

const WINDOW = { chars: 1600, step: 1400 };
const CALL_SECONDS = 20;
/** After a failure the provider is not called for this long, since the worker retries its jobs twice a second. */
const PAUSE_AFTER_FAILURE_MS = 30_000;

/** The provider's vector for a text, scaled to unit length. */
export async function embedWith(route: Route, text: string, payer: Payer): Promise<Float32Array> {
  const prompt = redactSecrets(text.toWellFormed()).text;
  const call = { role: "embeddings", route, text: prompt, seconds: CALL_SECONDS };
  const { vector } = await paidCall(call, payer, ({ embed }, connection, signal) => {
    if (!embed) throw new ModelFailure("this type of provider has no embeddings");
    return embed({ prompt, model: route.model, signal }, connection);
  });
  const values = Float32Array.from(vector);
  const scale = inverseLength(values);
  return values.map((value) => value * scale);
}

export async function providerEmbedder(model: Model, payer: Payer): Promise<Embedder> {
  const route = parseRoute(model.route ?? "") as Route;
  let failed: { error: unknown; at: number } | undefined;
  const embed = async (text: string): Promise<Float32Array> => {
    if (failed && Date.now() - failed.at < PAUSE_AFTER_FAILURE_MS) throw failed.error;
    try {
      const vector = await embedWith(route, text, payer);
      if (vector.length === model.dimensions) return vector;
      throw new ModelFailure(`${model.route} gives ${vector.length} dimensions. Put that number in the setting model.`);
    } catch (error) {
      failed = { error, at: Date.now() };
      throw error;
    }
  };
  const embedder: Embedder = {
    model,
    runtime: "provider",
    embedQuery: (text) => embed(text.slice(0, WINDOW.chars)),
    embedPassage: ({ text = "" }) => embed(text),
    embedShort: () => Promise.reject(new Error("A provider embeds whole texts only.")),
    *passages(text) {
      for (let start = 0; start === 0 || start + WINDOW.chars - WINDOW.step < text.length; start += WINDOW.step) {
        yield { ids: [], text: text.slice(start, start + WINDOW.chars) };
      }
    },
  };
  // The scale of similarity is stored, since measuring it takes sixteen calls and a worker starts many times a day.
  const key = `similarity of ${model.name}`;
  const scale = readMeta(payer.store, key) ?? JSON.stringify(await calibrate(embedder));
  payer.store.writeDerived(() => writeMeta(payer.store, key, scale));
  return { ...embedder, model: { ...model, similarity: JSON.parse(scale) } };
}
