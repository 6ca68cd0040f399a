import type { Tokenizer } from "@huggingface/tokenizers";

/** One input for the model: a window of a text as token ids, with the prefix and the special tokens. */
export interface Passage {
  ids: number[];
  /** The window as text instead of ids, for a provider, which does its own tokenising. */
  text?: string;
}

/** Windows overlap by enough for most sentences to lie whole in one of them. */
const OVERLAP_TOKENS = 32;
const PIECE_CHARACTERS = 1024;

/** Returns a function that cuts a text into overlapping windows, tokenising only as far as its caller reads. */
export function passageCutter(
  tokenizer: Tokenizer,
  prefix: string,
  maxTokens: number,
): (text: string) => Generator<Passage, void> {
  // Every model in the table closes its input with exactly one special token.
  const opening = tokenizer.encode(prefix).ids;
  const closing = opening.splice(-1);
  const room = maxTokens - opening.length - closing.length;
  return function* (text) {
    let pending: number[] = [];
    for (const piece of pieces(text)) {
      pending = pending.concat(tokenizer.encode(piece, { add_special_tokens: false }).ids);
      while (pending.length > room) {
        yield { ids: [...opening, ...pending.slice(0, room), ...closing] };
        pending = pending.slice(room - OVERLAP_TOKENS);
      }
    }
    yield { ids: [...opening, ...pending, ...closing] };
  };
}

/** Cuts before white space, which leaves the tokens as they would be for the whole text, or else between characters. */
function* pieces(text: string): Generator<string> {
  let start = 0;
  while (text.length - start > PIECE_CHARACTERS) {
    const piece = text.slice(start, start + PIECE_CHARACTERS);
    const space = Math.max(piece.lastIndexOf(" "), piece.lastIndexOf("\n"), piece.lastIndexOf("\t"));
    const length = space > 0 ? space : piece.length - (/[\ud800-\udbff]/.test(piece.slice(-1)) ? 1 : 0);
    yield piece.slice(0, length);
    start += length;
  }
  yield text.slice(start);
}
