import { oneLine } from "../../base/text.ts";
import type { Answer, App } from "./app.ts";
import { type Expectation, unquoted } from "./contract.ts";
import { type Check, checkFrom } from "./result.ts";

/** Makes the contract's API calls in order and with one set of cookies, so that a login carries over. */
export async function checkApi(
  app: App,
  expected: Expectation[],
  progress: (message: string) => void,
): Promise<Check[]> {
  const checks = [] as Check[];
  const cookies = new Map<string, string>();
  for (const expectation of expected) {
    const { method, path, body, status = 200, name = `${method} ${path}` } = expectation;
    progress(`Asking ${method} ${path}`);
    const isJson = body !== undefined && typeof unquoted(body) !== "string";
    const answer = await app.ask(path, {
      method,
      cookies,
      noRedirects: status >= 300 && status < 400,
      headers: { ...(isJson && { "content-type": "application/json" }), ...expectation.headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    if (typeof answer === "string") checks.push(checkFrom("api", name, [answer], ""));
    else checks.push(checkFrom("api", name, faultsOf(answer, expectation), `it answered ${answer.status}`));
  }
  return checks;
}

function faultsOf({ status, text }: Answer, expected: Expectation): string[] {
  const body = text.trim() ? [`body: ${oneLine(text.slice(0, 20_000))}`] : [];
  if (expected.status === undefined ? status >= 300 : status !== expected.status) {
    return [`it answered ${status}, not ${expected.status ?? "2xx"}`, ...body];
  }
  if (expected.contains && !text.includes(expected.contains)) return [`the body lacks "${expected.contains}"`, ...body];
  if (expected.json === undefined) return [];
  try {
    return mismatches(expected.json, JSON.parse(text), "$");
  } catch {
    return ["the body is not JSON", ...body];
  }
}

/** Where `actual` differs from `expected`. It may have extra keys, and extra items at the end of a non-empty list. */
export function mismatches(expected: unknown, actual: unknown, place: string): string[] {
  const fault = (wanted: string): string[] => [`${place} is ${JSON.stringify(actual) ?? "missing"}, not ${wanted}`];
  if (typeof expected !== "object" || expected === null) {
    return expected === actual ? [] : fault(JSON.stringify(expected));
  }
  const isList = Array.isArray(expected);
  if (typeof actual !== "object" || actual === null || Array.isArray(actual) !== isList) {
    return fault(isList ? "a list" : "an object");
  }
  if (isList && expected.length === 0 && Object.keys(actual).length > 0) return fault("an empty list");
  return Object.entries(expected).flatMap(([key, value]) =>
    mismatches(
      value,
      Object.getOwnPropertyDescriptor(actual, key)?.value,
      isList ? `${place}[${key}]` : `${place}.${key}`,
    ),
  );
}
