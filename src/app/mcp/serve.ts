import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  PROTOCOL_VERSION_META_KEY,
  Server,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../../base/self.ts";
import { Roots } from "./roots.ts";
import type { Toolbox } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

/** Codex shows the model about 250 characters of this, and no tool names until it looks for them. */
const INSTRUCTIONS =
  "Memory shared across conversations and agents. Call search before starting a task, or when the user refers to " +
  "earlier work or decisions. Call remember when a decision, gotcha or preference should outlast this conversation.";

/** Serves MCP on stdio until input ends. The handshake loads no operation and opens no store. */
export function serve(toolSets: string[]): void {
  let toolbox: Promise<Toolbox> | undefined;
  const tools = (): Promise<Toolbox> => {
    toolbox ??= import("./tools.ts").then(({ Toolbox }) => new Toolbox(toolSets));
    return toolbox;
  };

  const createServer = (): Server => {
    const server = new Server(
      { name: "moorline", version: VERSION },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
    );
    const roots = new Roots(server);
    server.setNotificationHandler("notifications/roots/list_changed", () => roots.forget());
    server.setRequestHandler("tools/list", async (_request, { mcpReq }) => {
      requireRevision(server, mcpReq.envelope ?? {});
      return { tools: (await tools()).list() };
    });
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
      const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
      requireRevision(server, envelope);
      const client = (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
      const author = client?.name.replace(/-mcp-client\b.*/, "") ?? "mcp";
      const cwd = process.cwd();
      const given = params.arguments ?? {};
      const { needsRoots, whereabouts } = await import("./project-folder.ts");
      const uris = needsRoots(cwd, given.project) ? await roots.list(mcpReq) : [];
      if (!Array.isArray(uris)) return uris;
      const from = { ...whereabouts(cwd, uris), author, signal: mcpReq.signal };
      return (await tools()).call(params.name, given, from, params._meta);
    });
    return server;
  };

  serveStdio(createServer, { transport: new StdioTransport(), onerror: (error) => console.error(error.message) });
}

/** In the stateless revision each request states its version. The SDK checks only the first request's. */
function requireRevision(server: Server, envelope: Record<string, unknown>): void {
  const requested = envelope[PROTOCOL_VERSION_META_KEY];
  const spoken = server.getNegotiatedProtocolVersion();
  if (typeof requested === "string" && spoken && requested !== spoken) {
    throw new UnsupportedProtocolVersionError({ supported: [spoken], requested });
  }
}
