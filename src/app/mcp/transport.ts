import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { boundedLines, type Overlong } from "../../base/lines.ts";
import { isRecord } from "../../base/records.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const NO_MESSAGE = "That is not a JSON-RPC message. Send one a line.";
/** How long requests that came before the end of input may still take. */
const LAST_ANSWERS_MS = 10_000;

/** The requests of one line. Their answers go out together: as an array for a batch, or else the only one alone. */
interface Line {
  isBatch: boolean;
  open: Set<unknown>;
  answers: object[];
}

/**
 * Replaces the SDK's stdio transport, which disconnects on an oversized message and drops the requests in progress when
 * input ends. This one refuses only the oversized message, and answers the remaining requests before it closes. It also
 * takes batches, which the revision of 2025-03-26 requires.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #unanswered = new Map<unknown, Line>();
  readonly #output = Bun.stdout.writer();

  async start(): Promise<void> {
    void this.#read();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.#write(message);
    const line = this.#unanswered.get(message.id);
    if (!line) return this.#write(message);
    line.answers.push(message);
    await this.#settle(message.id);
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  async #read(): Promise<void> {
    for await (const line of boundedLines(Bun.stdin.stream(), MAX_MESSAGE_BYTES)) {
      if ("head" in line) {
        const message = `The message is over the limit of ${MAX_MESSAGE_BYTES >> 20} MB. Send less.`;
        this.#write(refusal(idOf(line), INVALID_REQUEST, message)).catch(this.onerror);
      } else this.#receive(line.toString().trim());
    }
    const deadline = Date.now() + LAST_ANSWERS_MS;
    while (this.#unanswered.size > 0 && Date.now() < deadline) await Bun.sleep(5);
    await this.#output.flush();
    await this.close();
  }

  #receive(text: string): void {
    if (!text) return;
    let parsed: unknown;
    try {
      parsed = JSON.parse(text);
    } catch {
      this.#write(refusal(idOf({ head: text, tail: text }), PARSE_ERROR, NO_MESSAGE)).catch(this.onerror);
      return;
    }
    // JSON-RPC counts an empty array as one bad message.
    const batch = Array.isArray(parsed) && parsed.length > 0 ? parsed : undefined;
    const line: Line = { isBatch: batch !== undefined, open: new Set(), answers: [] };
    const messages = (batch ?? [parsed]).flatMap((value) => this.#admit(value, line) ?? []);
    this.#answerIfDone(line).catch(this.onerror);
    for (const message of messages) {
      if ("method" in message && message.method === "notifications/cancelled")
        this.#settle(message.params?.requestId).catch(this.onerror);
      this.onmessage?.(message);
    }
  }

  /** Returns the message, and marks it open if it is a request. If it is invalid, adds the refusal to `line`. */
  #admit(value: unknown, line: Line): JSONRPCMessage | undefined {
    const refuse = (reason: string): undefined => {
      const id = isRecord(value) && (typeof value.id === "string" || typeof value.id === "number") ? value.id : null;
      line.answers.push(refusal(id, INVALID_REQUEST, reason));
    };
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(withArgumentsAsObject(value));
    } catch {
      // Two programs that refused each other's refusals would never stop.
      const isAnswer = isRecord(value) && !("method" in value) && ("error" in value || "result" in value);
      return isAnswer ? undefined : refuse(NO_MESSAGE);
    }
    if (!("method" in message && "id" in message) || message.method === "subscriptions/listen") return message;
    if (this.#unanswered.has(message.id)) return refuse("A request with that id is still open. Give each its own.");
    this.#unanswered.set(message.id, line);
    line.open.add(message.id);
    return message;
  }

  /** A request was answered or cancelled. */
  async #settle(id: unknown): Promise<void> {
    const line = this.#unanswered.get(id);
    if (!line?.open.delete(id)) return;
    this.#unanswered.delete(id);
    await this.#answerIfDone(line);
  }

  async #answerIfDone({ isBatch, open, answers }: Line): Promise<void> {
    if (open.size === 0 && answers[0]) await this.#write(isBatch ? answers : answers[0]);
  }

  async #write(message: object): Promise<void> {
    this.#output.write(`${JSON.stringify(message)}\n`);
    await this.#output.flush();
  }
}

function refusal(id: unknown, code: number, message: string): object {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/**
 * Wraps arguments that are not an object, which some clients pass on as the model wrote them. The SDK would otherwise
 * refuse the call before `readArguments` could repair it.
 */
function withArgumentsAsObject(message: unknown): unknown {
  if (!isRecord(message) || message.method !== "tools/call" || !isRecord(message.params)) return message;
  const given = message.params.arguments;
  if (given === undefined || isRecord(given)) return message;
  return { ...message, params: { ...message.params, arguments: given ? { arguments: given } : {} } };
}

// Finds the request id in a message that cannot be parsed. Clients put it either before or after the parameters.
function idOf({ head, tail }: Overlong): unknown {
  const found =
    /^\s*\{[^{]*?"id"\s*:\s*([1-9]\d*|0|"[\w-]*")/.exec(head) ??
    /"id"\s*:\s*([1-9]\d*|0|"[\w-]*")[^{}]{0,200}\}\s*$/.exec(tail);
  return JSON.parse(found?.[1] ?? "null");
}
