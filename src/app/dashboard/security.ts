import { timingSafeEqual } from "node:crypto";

export function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toBase64({ alphabet: "base64url" });
}

export function isSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Bun.SHA256.hash(given), Bun.SHA256.hash(secret));
}

/**
 * The reason to refuse a request that does not come from our own page, or undefined. A site that points its name at
 * 127.0.0.1 (DNS rebinding) sends its own Host, and a site that calls us directly sends its own Origin.
 */
export function crossOriginReason({ headers }: Request, port: number): string | undefined {
  const host = headers.get("host");
  const origin = headers.get("origin");
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  if (host === null || !hosts.includes(host)) return `The dashboard answers only as ${hosts.join(" or ")}.`;
  if (origin !== null && origin !== `http://${host}`) return "The dashboard answers only to its own page.";
  return undefined;
}

/** Headers for every response: the page can load nothing from other origins, and they cannot load or frame it. */
export function securityHeaders(styleHashes: string[]): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' ${styleHashes.map((hash) => `'sha256-${hash}'`).join(" ")}`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "content-security-policy": policy.join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    // The token is in the URL, so a Referer header would leak it.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}
