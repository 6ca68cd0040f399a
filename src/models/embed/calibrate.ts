import type { Embedder } from "./embedder.ts";
import type { Model } from "./models.ts";
import type { Passage } from "./passages.ts";
import type { Purpose } from "./spaces.ts";

/** Questions with an answer in other words, each on a subject of its own. */
const PROBES = {
  "where are uploaded files kept?": "Attachments go to an S3 bucket and are deleted after a year.",
  "who signs off on a change?": "Every pull request needs one approving review before it is merged.",
  "why is the page slow to open?": "The dashboard runs forty queries on load, so its first paint takes seconds.",
  "how do I feed a starter?": "Sourdough needs equal weights of flour and water every morning.",
  "what happens when a card is declined?": "Failed payments are retried three times, then the subscription ends.",
  "which languages does the app speak?": "The interface is translated into German, French and Japanese.",
  "when is the dog's next checkup?": "We take the puppy to the vet for its shots in March.",
  "how do we find out about an outage?": "The on-call engineer is paged when the error rate passes two percent.",
};
/** How far from an unrelated text to a true answer a hit has to be for it to be plausibly on topic. */
const PLAUSIBLE = 0.75;

/** Every model spreads its cosines differently. This finds the scale of one that is not in the table. */
export async function calibrate(embedder: Embedder, purpose: Purpose = "search"): Promise<Model["similarity"]> {
  const { embedQuery, embedPassage, passages } = embedder;
  const embed = (text: string): Promise<Float32Array> => embedPassage([...passages(text, purpose)][0] as Passage);
  const questions = await Promise.all(Object.keys(PROBES).map(purpose === "search" ? embedQuery : embed));
  const answers = await Promise.all(Object.values(PROBES).map(embed));
  const meanCosine = (paired: boolean): number => {
    const cosines = questions.flatMap((question, row) =>
      answers
        .filter((_, column) => (row === column) === paired)
        .map((answer) => answer.reduce((sum, value, index) => sum + value * (question[index] ?? 0), 0)),
    );
    return cosines.reduce((sum, cosine) => sum + cosine) / cosines.length;
  };
  const unrelated = meanCosine(false);
  return { unrelated, related: unrelated + PLAUSIBLE * (meanCosine(true) - unrelated) };
}
