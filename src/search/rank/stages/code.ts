import { type Mention, mentionsIn, nameFitter } from "../../../knowledge/code/naming.ts";
import { weightOfPath } from "../../../knowledge/code/roles.ts";
import {
  type ChunkFacts,
  chunksDefining,
  factsOfChunks,
  ownerFit,
  weightOfKind,
} from "../../../knowledge/code/symbols.ts";
import type { Candidate } from "../candidates.ts";
import { byScore } from "../policy.ts";
import { keepingTopScore, type Stage } from "../ranking.ts";

/** The most that each kind of match adds to a chunk's score, as a multiple of the best chunk's score. */
const GAINS = {
  definesTheQuery: 2,
  definesAMention: 0.5,
  fileName: 0.5,
  folderName: 0.15,
  symbolName: 0.15,
  restOfFile: 0.5,
};
/** Each further chunk of a file supports the others half as much as the one before. */
const SUPPORT_DECAY = 0.5;
/** Each further hit in one file keeps this much of its score, so that one large file does not fill the page. */
const REPEAT_WEIGHT = 0.75;
const OTHER_CASE_WEIGHT = 0.6;
/** For `a.b` when `b` is defined outside `a`. It still counts, as `a` may be a subclass, a variable or a library. */
const OTHER_OWNER_WEIGHT = 0.3;
/** An index file is matched by the name of its folder. */
const FOLDER_FILE = /\/(?:index|mod|__init__)\.\w+$/;

/** Reorders the chunks among the candidates by what they define, what their files are called, and what those are for. */
export const code: Stage = (ranking, { store, query, shelves }) => {
  if (!ranking.all().some(isChunk)) return;
  const mentions = mentionsIn(query.text);
  // A name is used far more often than it is defined, so in a large tree its uses alone would fill the candidates.
  for (const { name } of mentions) ranking.bringIn(chunksDefining(store, name, shelves));
  const chunks = ranking.all().filter(isChunk);
  const facts = factsOfChunks(
    store,
    chunks.map(({ seq }) => seq),
  );
  const files = Map.groupBy(chunks.sort(byScore), ({ seq }) => facts.get(seq)?.path ?? "");
  const topScore = chunks[0]?.score || 1;
  const fit = nameFitter(query.terms, [...files.keys()]);

  keepingTopScore(chunks, () => {
    for (const [path, own] of files) {
      const [name = "", folder = ""] = path.replace(FOLDER_FILE, "").split("/").reverse();
      const ofFile =
        GAINS.fileName * fit(name.replace(/\.\w+$/, "")) +
        GAINS.folderName * fit(folder) +
        (GAINS.restOfFile * support(own)) / topScore;
      const weight = weightOfPath(path, query.text);
      for (const chunk of own) {
        const defined = facts.get(chunk.seq)?.defines ?? [];
        const gain = (of: (symbol: Defined) => number): number =>
          defined.reduce((most, symbol) => Math.max(most, weightOfKind(symbol.kind) * of(symbol)), 0);
        const ofChunk =
          gain((symbol) => mentionGain(symbol, path, mentions)) + GAINS.symbolName * gain((symbol) => fit(symbol.name));
        chunk.score = (chunk.score + topScore * (ofFile + ofChunk)) * weight;
      }
      for (const [rank, chunk] of own.sort(byScore).entries()) chunk.score *= REPEAT_WEIGHT ** rank;
    }
  });
};

type Defined = ChunkFacts["defines"][number];

function isChunk({ kind }: Candidate): boolean {
  return kind === "chunk";
}

/** A file that matches in several places is about the query; one that matches once may only mention it. */
function support([, ...rest]: Candidate[]): number {
  return rest.reduce((sum, { score }, rank) => sum + score * SUPPORT_DECAY ** (rank + 1), 0);
}

function mentionGain({ name, qualifiedName }: Defined, path: string, mentions: Mention[]): number {
  const gains = mentions
    .filter((mention) => mention.name.toLowerCase() === name.toLowerCase())
    .map(
      (mention) =>
        (mention.alone ? GAINS.definesTheQuery : GAINS.definesAMention) *
        (mention.name === name ? 1 : OTHER_CASE_WEIGHT) *
        Math.max(ownerFit({ path, qualifiedName }, mention.owners), OTHER_OWNER_WEIGHT),
    );
  return Math.max(0, ...gains);
}
