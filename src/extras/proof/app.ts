import { readBody } from "../../base/body.ts";
import { codeOf, messageOf, UsageError } from "../../base/errors.ts";
import type { Contract } from "./contract.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 10;
const MOST_READ_BYTES = 4 << 20;

/** Takes `3000`, `localhost:3000` or a whole address, and refuses all that is not this machine's loopback. */
export function loopbackOrigin(given: string): URL {
  const typed = given.trim().replace(/^:?(?=\d{1,5}$)/, "localhost:");
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || !LOOPBACK.test(url.hostname)) {
    throw new UsageError("proof reaches only an app on this machine. Give an address such as http://localhost:3000.");
  }
  if (url.href === `${url.origin}/`) return url;
  throw new UsageError(`Give the app's origin alone, as ${url.origin}. Paths and credentials belong in the contract.`);
}

export function socketOf({ hostname, port, protocol }: URL): { hostname: string; port: number } {
  return { hostname: hostname.replace(/[[\]]/g, ""), port: Number(port || (protocol === "https:" ? 443 : 80)) };
}

export function outsideFault(url: string): string {
  return `${url} is outside the app, and was not reached`;
}

export interface Call {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** The default is to follow redirects, within the origin. */
  noRedirects?: boolean;
  /** The cookie jar, which is sent with each request and updated from each response. */
  cookies?: Map<string, string>;
}

export interface Answer {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  type: string;
  /** The start of the body. */
  text: string;
}

/** The app under proof. Every request outside the browser goes through here, and so stays within its origin. */
export class App {
  constructor(
    readonly origin: URL,
    readonly contract: Pick<Contract, "headers" | "wait_seconds" | "ignore">,
  ) {}

  owns(url: URL): boolean {
    // A blob: address has the origin of the page that made it.
    return url.protocol === this.origin.protocol && url.host === this.origin.host;
  }

  /** An address as reports show it: without the origin, if that is the app's. */
  nameOf(address: string | URL): string {
    const url = URL.parse(String(address));
    return url && this.owns(url) ? url.pathname + url.search : String(address);
  }

  /** The distinct faults, without those that the contract says to ignore. */
  withoutIgnored(faults: string[], alsoIgnored: string[] = []): string[] {
    const ignored = [...this.contract.ignore, ...alsoIgnored];
    return [...new Set(faults)].filter((fault) => !ignored.some((part) => fault.includes(part)));
  }

  /** Sends a request. Returns the response, or a message that says why there is none. */
  async ask(path: string | URL, call: Call = {}): Promise<Answer | string> {
    const { wait_seconds } = this.contract;
    const signal = AbortSignal.timeout(wait_seconds * 1000);
    try {
      return await this.#follow(new URL(path, this.origin), call, signal);
    } catch (error) {
      return signal.aborted ? `no answer within ${wait_seconds} s` : `no answer (${codeOf(error) || messageOf(error)})`;
    }
  }

  async #follow(first: URL, given: Call, signal: AbortSignal): Promise<Answer | string> {
    let url = first;
    let call = given;
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      if (!this.owns(url)) return `it redirects, but ${outsideFault(url.href)}`;
      const response = await this.#send(url, call, signal);
      const { status, headers } = response;
      const location = REDIRECTS.includes(status) && !call.noRedirects ? headers.get("location") : null;
      const text = await startOf(response);
      if (location === null) return { url, status, type: headers.get("content-type") ?? "", text };
      url = new URL(location, url);
      const keepsMethod = status >= 307 || call.method === "HEAD" || (status !== 303 && call.method !== "POST");
      if (!keepsMethod) call = { ...call, method: "GET", body: undefined };
    }
    return `it redirects more than ${MOST_REDIRECTS} times`;
  }

  async #send(url: URL, { method, body, cookies, ...call }: Call, signal: AbortSignal): Promise<Response> {
    const headers = new Headers(this.contract.headers);
    for (const [name, value] of cookies ?? []) {
      headers.set("cookie", [...(headers.has("cookie") ? [headers.get("cookie")] : []), `${name}=${value}`].join("; "));
    }
    for (const [name, value] of Object.entries(call.headers ?? {})) headers.set(name, value);
    // A proxy from the environment would see the credentials. A development server signs its own certificate.
    const direct = { proxy: false, redirect: "manual", tls: { rejectUnauthorized: false } } as const;
    const response = await fetch(url, { method, headers, body, signal, ...direct });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=;]+)=([^;]*)/.exec(line) ?? [];
      if (name) value ? cookies?.set(name, value) : cookies?.delete(name);
    }
    return response;
  }
}

async function startOf(response: Response): Promise<string> {
  // A stream of events never ends.
  const isEndless = response.headers.get("content-type")?.startsWith("text/event-stream");
  return new TextDecoder().decode(await readBody(response, isEndless ? 0 : MOST_READ_BYTES));
}
