// Asks an MCP client for its roots: the folders that its user has open.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";

/** A client that offers roots and never lists them must not hold up a call for long. */
const ANSWER_MS = 3000;

export class Roots {
  /** Kept only for a client that tells of changes. */
  #listed: Promise<string[]> | undefined;

  constructor(private readonly server: Server) {}

  forget(): void {
    this.#listed = undefined;
  }

  /**
   * The roots' URIs. In the stateless revision a server sends no requests and hears of no changes: it answers each call
   * with a question, and the client repeats the call with the roots.
   */
  async list({ envelope, inputResponses }: ServerContext["mcpReq"]): Promise<string[] | InputRequiredResult> {
    const stated: Record<string, unknown> = envelope ?? {};
    const ofCall = stated[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    if (ofCall) {
      if (!ofCall.roots || inputResponses) return urisOf(inputResponses?.roots);
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    }
    const offer = this.server.getClientCapabilities()?.roots;
    if (!offer) return [];
    if (!offer.listChanged) this.forget();
    // The SDK's own schema would refuse the whole list for one root that is not a file.
    this.#listed ??= this.server.request({ method: "roots/list" }, z.unknown(), { timeout: ANSWER_MS }).then(urisOf);
    return this.#listed.catch(() => {
      this.forget();
      return [];
    });
  }
}

function urisOf(answer: unknown): string[] {
  const listing = z.object({ roots: z.array(z.object({ uri: z.string() })) }).safeParse(answer);
  return listing.data?.roots.map(({ uri }) => uri) ?? [];
}
