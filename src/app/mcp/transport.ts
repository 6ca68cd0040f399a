import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { boundedLines, type Overlong } from "../../base/lines.ts";
import { isRecord } from "../../base/records.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
/** How long requests that came before the end of input may still take. */
const LAST_ANSWERS_MS = 10_000;

/**
 * Replaces the SDK's stdio transport, which disconnects on an oversized message and drops the requests in progress when
 * input ends. This one refuses only the oversized message, and answers the remaining requests before it closes.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #unanswered = new Set<unknown>();
  readonly #output = Bun.stdout.writer();

  async start(): Promise<void> {
    void this.#read();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.#write(message);
    if (!("method" in message)) this.#unanswered.delete(message.id);
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  async #read(): Promise<void> {
    for await (const line of boundedLines(Bun.stdin.stream(), MAX_MESSAGE_BYTES)) {
      if ("head" in line) {
        this.#refuse(
          idOf(line),
          INVALID_REQUEST,
          `The message is over the limit of ${MAX_MESSAGE_BYTES >> 20} MB. Send less.`,
        );
      } else this.#receive(line.toString().trim());
    }
    const deadline = Date.now() + LAST_ANSWERS_MS;
    while (this.#unanswered.size > 0 && Date.now() < deadline) await Bun.sleep(5);
    await this.close();
  }

  #receive(text: string): void {
    if (!text) return;
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(withArgumentsAsObject(JSON.parse(text)));
    } catch (error) {
      const code = error instanceof SyntaxError ? PARSE_ERROR : INVALID_REQUEST;
      this.#refuse(idOf({ head: text, tail: text }), code, "That is not a JSON-RPC message. Send one a line.");
      return;
    }
    if ("method" in message && message.method === "notifications/cancelled")
      this.#unanswered.delete(message.params?.requestId);
    if ("method" in message && "id" in message && message.method !== "subscriptions/listen")
      this.#unanswered.add(message.id);
    this.onmessage?.(message);
  }

  #refuse(id: unknown, code: number, message: string): void {
    this.#write({ jsonrpc: "2.0", id, error: { code, message } }).catch(this.onerror);
  }

  async #write(message: object): Promise<void> {
    this.#output.write(`${JSON.stringify(message)}\n`);
    await this.#output.flush();
  }
}

/**
 * Wraps arguments that are not an object, which some clients pass on as the model wrote them. The SDK would otherwise
 * refuse the call before `readArguments` could repair it.
 */
function withArgumentsAsObject(message: { method?: string; params?: { arguments?: unknown } } | null): unknown {
  const given = message?.params?.arguments;
  if (message?.method !== "tools/call" || given === undefined || isRecord(given)) return message;
  return { ...message, params: { ...message.params, arguments: given ? { arguments: given } : {} } };
}

// Finds the request id in a message that cannot be parsed. Clients put it either before or after the parameters.
function idOf({ head, tail }: Overlong): unknown {
  const found =
    /^\s*\{[^{]*?"id"\s*:\s*([1-9]\d*|0|"[\w-]*")/.exec(head) ??
    /"id"\s*:\s*([1-9]\d*|0|"[\w-]*")[^{}]{0,200}\}\s*$/.exec(tail);
  return JSON.parse(found?.[1] ?? "null");
}
