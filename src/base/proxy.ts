// Bun, curl and the agents all send loopback requests to HTTP_PROXY unless they are told not to.
import type { Environment } from "./settings.ts";

/** A host as `URL` spells it. The unspecified addresses count, since a connection to them stays on this machine. */
const LOOPBACK_HOSTS = [
  /^(?:.+\.)?localhost(?:\.localdomain)?\.?$/,
  /^ip6-(?:localhost|loopback)$/,
  /^(?:127(?:\.\d+){3}|0\.0\.0\.0)$/,
  /^\[::(?:1|ffff:7f[\da-f]{2}:[\da-f]+)?\]$/,
];
const NEVER_PROXIED = ["localhost", ".localhost", "127.0.0.1", "127.0.0.0/8", "0.0.0.0", "::1", "[::1]"];

/** The `fetch` option that makes a request to a loopback address bypass the environment's proxy. */
export function proxyOptionFor(url: string): { proxy?: false } {
  const host = URL.parse(url)?.hostname ?? "";
  return LOOPBACK_HOSTS.some((pattern) => pattern.test(host)) ? { proxy: false } : {};
}

/** The variables that make a child process bypass the proxy for loopback addresses. The user's exceptions are kept. */
export function loopbackExceptions(env: Environment = process.env): { NO_PROXY: string; no_proxy: string } {
  const own = `${env.no_proxy ?? ""},${env.NO_PROXY ?? ""}`.split(/[\s,]+/).filter(Boolean);
  // Curl reads a star as "every host" only when it stands alone.
  const hosts = own.includes("*") ? "*" : [...new Set([...own, ...NEVER_PROXIED])].join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}
