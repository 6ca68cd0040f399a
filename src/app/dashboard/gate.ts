import { timingSafeEqual } from "node:crypto";

export function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toBase64({ alphabet: "base64url" });
}

export function isSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Bun.SHA256.hash(given), Bun.SHA256.hash(secret));
}

/**
 * Why a request does not come from our own page, if it does not. Another site that points its name at 127.0.0.1 sends
 * its own Host, and one that calls us outright sends its own Origin.
 */
export function foreignness({ headers }: Request, port: number): string | undefined {
  const host = headers.get("host");
  const origin = headers.get("origin");
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  if (host === null || !hosts.includes(host)) return `The dashboard answers only as ${hosts.join(" or ")}.`;
  if (origin !== null && origin !== `http://${host}`) return "The dashboard answers only to its own page.";
  return undefined;
}

/** For every response. The page can load nothing from elsewhere, and nothing elsewhere can load or frame it. */
export function safetyHeaders(styleHashes: string[]): Record<string, string> {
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
    // The token is part of the address.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}
