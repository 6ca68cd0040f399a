import { inZone } from "../../base/caller-zone.ts";
import { codeOf, messageOf, UserError } from "../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { Api, refusal } from "./api.ts";
import { pageAssets } from "./bundle.ts" with { type: "macro" };
import { crossOriginReason, isSecret, newSecret, securityHeaders } from "./security.ts";
import { ZONE_HEADER } from "./wire.ts";

const { files, styleHashes } = pageAssets();
const HEADERS = securityHeaders(styleHashes);
const PREPARE_AFTER_MS = 20;
const NO_TOKEN = "This address lacks the token of this run. Open the one that `moorline view` printed.";

export interface Dashboard extends AsyncDisposable {
  url: string;
  /** A single-use URL that redirects to `url`. Other users can read the browser's command line, so it has no token. */
  launchUrl: string;
}

/** The token is the first part of every path. A cookie would also be sent to every other port of this host. */
export function startDashboard({ port, home, cwd }: { port: number; home: string; cwd: string }): Dashboard {
  const api = new Api(home, cwd);
  const token = newSecret();
  const ticket = newSecret();
  let isTicketUsed = false;

  function respond(request: Request, ownPort: number): Response | Promise<Response> {
    const reason = crossOriginReason(request, ownPort);
    if (reason) return refusal(403, reason);
    const [, secret = "", first, name = ""] = new URL(request.url).pathname.split("/");
    if (!isTicketUsed && isSecret(secret, ticket)) isTicketUsed = true;
    else if (!isSecret(secret, token)) return refusal(403, NO_TOKEN);
    else if (first !== undefined) return route(request, first, name);
    return Response.redirect(`/${token}/`);
  }

  function route(request: Request, first: string, name: string): Response | Promise<Response> {
    const method = first === "api" ? "POST" : "GET";
    if (request.method !== method) return refusal(405, `Use ${method} here.`);
    if (first === "api") return inZone(request.headers.get(ZONE_HEADER) ?? undefined, () => api.call(name, request));
    return first === "pulse" ? api.pulse() : asset(first || "index.html");
  }

  const server = listen(port, respond);
  // Not at once, or it would hold up printing the address and starting the browser.
  const preparing = setTimeout(() => api.prepare(), PREPARE_AFTER_MS);
  return {
    url: `${server.url.origin}/${token}/`,
    launchUrl: `${server.url.origin}/${ticket}`,
    async [Symbol.asyncDispose]() {
      clearTimeout(preparing);
      await server.stop(true);
      await api[Symbol.asyncDispose]();
    },
  };
}

function asset(name: string): Response {
  if (!Object.hasOwn(files, name)) return refusal(404, "The dashboard has no such file.");
  return new Response(files[name], { headers: { "content-type": Bun.file(name).type } });
}

function listen(
  port: number,
  respond: (request: Request, port: number) => Response | Promise<Response>,
): Bun.Server<undefined> {
  const withHeaders = (response: Response): Response => {
    for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
    return response;
  };
  try {
    return Bun.serve({
      hostname: "127.0.0.1",
      port,
      reusePort: false,
      development: false,
      maxRequestBodySize: MAX_MESSAGE_BYTES,
      // Indexing a large tree is one long request.
      idleTimeout: 0,
      fetch: async (request, server) => withHeaders(await respond(request, server.port ?? port)),
      error: (error) => withHeaders(refusal(500, messageOf(error))),
    });
  } catch (cause) {
    const why = codeOf(cause) === "EADDRINUSE" ? "is in use" : `cannot be opened (${messageOf(cause)})`;
    throw new UserError(`Port ${port} ${why}. Choose another with --port, or leave that out for a free one.`, {
      cause,
    });
  }
}
