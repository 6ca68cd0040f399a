// Reads a server's account of an error, and decides whether another try could help.
import { z } from "zod";
import { ModelFailure, refusal, TransientFailure } from "../provider.ts";

const WORD = z.coerce.string().nullish().catch(undefined);
const GOOGLE_DETAIL = z.object({
  retryDelay: z.string().optional(),
  violations: z.array(z.object({ quotaId: WORD })).default([]),
});
const FAULT = z.object({
  message: z.string().optional().catch(undefined),
  code: WORD,
  type: WORD,
  details: z
    .union([z.array(GOOGLE_DETAIL), z.object({ error_code: WORD })])
    .optional()
    .catch(undefined),
  // OpenRouter's own message only says that the provider behind it failed.
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});
type Fault = z.output<typeof FAULT>;

const WORDS = z
  .union([
    z.string().min(1),
    z.array(z.object({ msg: z.string() })).transform((faults) => faults.map(({ msg }) => msg).join(". ")),
  ])
  .transform((message): Fault => ({ message }));
const DETAIL = z.object({ detail: WORDS }).transform(({ detail }) => detail);
/** A success may carry an `error` that is blank, or has the code 0. */
const FILLED = FAULT.refine(({ message, code, type }) => message || type || (code && code !== "0"));
const NESTED = z.object({ error: z.union([WORDS, FILLED]) }).transform(({ error }) => error);
/** Google wraps the usual form in a list. */
const ERROR = z.union([NESTED, z.tuple([NESTED]).transform(([fault]) => fault)]);
/** Compatible servers also put their reason in `detail` or `message`, which means an error only beside its status. */
const REASON = z.union([
  ERROR,
  DETAIL,
  z.object({ message: DETAIL }).transform(({ message }) => message),
  FAULT,
  WORDS,
]);

/**
 * The codes for an empty balance or a spending limit, which mostly arrive with the same 429 as a passing rate limit:
 * OpenAI's, Anthropic's, Moonshot's, LiteLLM's, Z.ai's, and Google's quotas for a day.
 */
const SPENT =
  /^(insufficient_quota|credit_balance_exhausted|billing_error|exceeded_current_quota_error|budget_exceeded|1308)$|(spend|usage)_limit_(exceeded|reached)$|PerDay/;
const PASSING = /^(server_error|api_error|overloaded_error|timeout_error|rate_limit_error|rate_limit_exceeded)$/;
/** These reject one prompt, so the next may well be answered. */
const FILTERED = /^(content_filter|invalid_prompt|bio_policy)$|policy_violation$/;

/** The failure that a response with an error status stands for. */
export function httpFailure({ status, headers }: Response, body: unknown, url: string): ModelFailure {
  const fault = REASON.safeParse(body).data ?? {};
  const words = wordsOf(fault);
  const message = `HTTP ${status}${words ? `: ${words}` : ""}`;
  if (status === 404 || status === 405) {
    const advice = "Check the model's name, and that the provider's url ends in /v1, or for Ollama has no path";
    return new ModelFailure(`${message.replace(/\.$/, "")}, at ${url}. ${advice}`);
  }
  return classify(message, fault, status, headers);
}

/** A server that has already sent its 200 can only report an error in the body. */
export function failureIn(body: unknown): ModelFailure | undefined {
  const fault = ERROR.safeParse(body).data;
  if (!fault) return undefined;
  const status = /^[45]\d\d$/.test(fault.code ?? "") ? Number(fault.code) : undefined;
  return classify(wordsOf(fault) || `it reported an error (${fault.code ?? fault.type})`, fault, status);
}

function classify(message: string, { code, type, details }: Fault, status?: number, headers?: Headers): ModelFailure {
  const google = Array.isArray(details) ? details : [];
  const quotas = google.flatMap(({ violations }) => violations.map(({ quotaId }) => quotaId));
  const codes = [code, type, ...(Array.isArray(details) ? quotas : [details?.error_code])];
  const isNamed = (pattern: RegExp): boolean => codes.some((each) => pattern.test(each ?? ""));
  if (status === 402 || isNamed(SPENT)) {
    return new ModelFailure(`its credit or quota is used up, so check the account with the provider. ${message}`);
  }
  if (isNamed(FILTERED)) return refusal(message);
  const mayPass = status ? [408, 409, 429].includes(status) || (status >= 500 && status !== 501) : isNamed(PASSING);
  if (!mayPass || headers?.get("x-should-retry") === "false") return new ModelFailure(message);
  const seconds = google.find(({ retryDelay }) => retryDelay)?.retryDelay?.replace(/s$/, "");
  return new TransientFailure(message, delayIn(headers?.get("retry-after") ?? seconds));
}

function wordsOf({ message, metadata }: Fault): string {
  return [message, metadata?.raw].filter(Boolean).join(": ");
}

/** `Retry-After` holds seconds or a date. */
function delayIn(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
