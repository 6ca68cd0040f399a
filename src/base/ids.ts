/** How much of an id is shown. Any unambiguous prefix is accepted. */
const SHORT_ID_CHARS = 8;

export function randomId(): string {
  return crypto.getRandomValues(new Uint8Array(12)).toHex();
}

/** A deterministic id: the same parts give the same id on every machine. */
export function derivedId(...parts: unknown[]): string {
  return Bun.SHA256.hash(JSON.stringify(parts), "hex").slice(0, 24);
}

export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_CHARS);
}

/** 53 bits, so that it is exact both as a JavaScript number and as an SQLite integer. */
export function contentHash(content: string | Uint8Array): number {
  return Number(Bun.hash.xxHash64(content) >> 11n);
}
