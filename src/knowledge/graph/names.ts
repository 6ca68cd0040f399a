import { termsOfToken, UNSPACED } from "../../store/indexes/terms.ts";

// In the unspaced scripts a name may start at any character.
const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]`;
const WORD = new RegExp(
  String.raw`[[${UNSPACED}]&&[\p{L}\p{M}]]|${LETTER}+(?:(?<=\d)\.\d+)*(?:\+\+|#)?|\p{Emoji_Presentation}`,
  "gv",
);
const ASCII_WORD = /[a-z\d]+(?:(?<=\d)\.\d+)*(?:\+\+|#)?/g;

/** Equal for two spellings of one name: case, width, spacing and the kind of dash do not count. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=[\p{L}\p{N}])[\s_\p{Pd}]+(?=\p{L})|\s+/gu, " ")
    .trim();
}

/**
 * A text's normalised words. Once joined, they match more loosely than `nameKey`: `AuthService` equals `auth service`,
 * and `Москва` equals `Москве`.
 */
export function wordsOf(text: string): string[] {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const plain = text
    .normalize("NFKD")
    .replace(/(?<=[\p{sc=Latn}\p{sc=Grek}])\p{M}+/gu, "")
    .normalize("NFC");
  return (plain.toLowerCase().match(WORD) ?? []).map((word) =>
    /^[а-яё]+$/.test(word) ? termsOfToken(word).join("") : word,
  );
}

export function joinedWords(name: string): string {
  return wordsOf(name).join("");
}

/** `Depends on`, `depends-on` and `depends_on` are one predicate. */
export function predicateKey(predicate: string): string {
  return nameKey(predicate).replaceAll(" ", "_");
}
