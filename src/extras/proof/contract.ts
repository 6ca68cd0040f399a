import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { readableCommand } from "../../base/command-text.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { plainProblem } from "../../base/input-problems.ts";
import { parseToml } from "../../base/toml.ts";

// A contract comes from a repository, so it is untrusted: it names no host, and each amount in it has a ceiling.

export const DEFAULT_CONTRACT = ".moorline/proof.toml";
const MAX_CONTRACT_BYTES = 256 * 1024;
/** Only `PROOF_*` variables are expanded, or a contract could send the user's cloud keys to the app. */
const VARIABLE = /\$\{(PROOF_\w+)\}/g;

const TEXT = z.string().min(1).max(1000);
const PATH = TEXT.regex(/^\/(?![/\\])\P{Cc}*$/u, "expected a path of the app that starts with one /, such as /health");
const HEADERS = z
  .record(
    z.string().regex(/^(?!host$)[\w-]+$/i),
    z.string().regex(/^[\x20-\x7e]*$/, "expected one line of ASCII"),
    "expected a table of headers, without Host",
  )
  .default({});
const IGNORE = z.array(TEXT).max(100).default([]);
const KEYS = [
  "Enter",
  "Tab",
  "Escape",
  "Space",
  "Backspace",
  "ArrowUp",
  "ArrowDown",
  "ArrowLeft",
  "ArrowRight",
] as const;

const STEP = z.union(
  [
    z.strictObject({ visit: PATH }),
    z.strictObject({ click: TEXT }),
    z.strictObject({ fill: TEXT, with: z.union([z.string(), z.number().transform(String)]) }),
    z.strictObject({ press: z.enum(KEYS) }),
    z.strictObject({ see: TEXT }),
    z.strictObject({ absent: TEXT }),
    z.strictObject({ at: PATH }),
  ],
  `expected one of { visit = "/path" }, { click }, { fill, with }, { see }, { absent }, { at } or { press } (${KEYS.join(", ")})`,
);

const FLOW = z.strictObject({
  name: TEXT.optional(),
  ignore: IGNORE,
  steps: z
    .array(STEP)
    .max(50)
    .refine(([first]) => first && "visit" in first, 'expected { visit = "/path" } as the first step'),
});

const EXPECTATION = z
  .strictObject({
    name: TEXT.optional(),
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]))
      .default("GET"),
    path: PATH,
    headers: HEADERS,
    /** Text is sent as it is, and anything else as JSON. */
    body: z.unknown().optional(),
    status: z.int().min(200).max(599).optional(),
    contains: TEXT.optional(),
    /** TOML has no null, so an object or a list may also be written out as JSON. */
    json: z.unknown().transform(unquoted).optional(),
  })
  .refine(({ method, body }) => body === undefined || !/GET|HEAD/.test(method), "a body needs a method such as POST");

const CRAWL = z.strictObject({
  start: z.array(PATH).min(1).max(50).default(["/"]),
  skip: z.array(PATH).max(100).default([]),
  limit: z.int().min(1).max(500).default(50),
});

const LOAD = z.strictObject({
  path: PATH.default("/"),
  requests: z.int().min(1).max(5000).default(200),
  concurrency: z.int().min(1).max(32).default(8),
  p95_ms: z.number().positive().optional(),
});

const CONTRACT = z.strictObject({
  covers: z.array(TEXT).max(100).default([]),
  headers: HEADERS,
  ignore: IGNORE,
  wait_seconds: z.number().min(0.1).max(60).default(10),
  crawl: CRAWL.optional(),
  api: z
    .array(EXPECTATION, "write each call under [[api]], in double brackets")
    .max(200, "expected at most 200 calls")
    .default([]),
  browser: z
    .array(FLOW, "write each flow under [[browser]], in double brackets")
    .max(30, "expected at most 30 flows")
    .default([]),
  test: z.strictObject({ command: z.string().trim().min(1) }).optional(),
  load: LOAD.optional(),
});

export type Step = z.output<typeof STEP>;
export type Flow = z.output<typeof FLOW>;
export type Expectation = z.output<typeof EXPECTATION>;
export type Crawl = z.output<typeof CRAWL>;
export type Load = z.output<typeof LOAD>;
export type Contract = z.output<typeof CONTRACT> & {
  /** The variables that were filled in, by name. No evidence may hold their values. */
  secrets: Map<string, string>;
};

/** The object or list that `value` spells in JSON, or else `value` itself. */
export function unquoted(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** The contract for an app that has none: its links work, and its first page loads without errors. */
export function defaultContract(): Contract {
  const browser = [{ name: "The first page loads", steps: [{ visit: "/" }] }];
  return { ...CONTRACT.parse({ crawl: {}, browser }), secrets: new Map() };
}

export function readContract(path: string): Contract {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UserError(`${path} is not a file. Give the path of a contract.`);
  if (stats.size > MAX_CONTRACT_BYTES) {
    throw new UserError(`${path} is over the limit of ${MAX_CONTRACT_BYTES / 1024} KB. Split it into several.`);
  }
  try {
    return parseContract(readFileSync(path), process.env);
  } catch (cause) {
    throw new UserError(`${path} cannot be used. ${messageOf(cause).replace(/\.$/, "")}.`, { cause });
  }
}

export function parseContract(bytes: Uint8Array, env: Record<string, string | undefined>): Contract {
  const secrets = new Map<string, string>();
  const filledIn = (text: string): string =>
    text.replace(VARIABLE, (_match, name: string) => {
      if (!env[name]) throw new UserError(`It needs the variable ${name}. Set that in the environment`);
      return secrets.getOrInsert(name, env[name]);
    });
  // Variables are not expanded in the test command, which must run exactly as approved. Its shell expands them.
  const { test, ...rest } = parseToml(bytes);
  const given = JSON.parse(
    JSON.stringify(rest, (_key, value) => (typeof value === "string" ? filledIn(value) : value)),
  );
  const { success, data, error } = CONTRACT.safeParse({ ...given, test }, { reportInput: true, error: plainProblem });
  if (!success) throw new UserError(error.issues.slice(0, 3).map(describeIssue).join("; "));
  if (!data.crawl && !data.test && !data.load && data.api.length + data.browser.length === 0) {
    throw new UserError("It checks nothing. Add [crawl], [[api]], [[browser]], [test] or [load]");
  }
  return { ...data, test: data.test && { command: readableCommand(data.test.command) }, secrets };
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const { path } = issue;
  const message = problemOf(issue);
  const place = path.map((part) => (typeof part === "number" ? `#${part + 1}` : String(part))).join(" ");
  return place ? `In ${place}: ${message}` : message.replace(/^it /, "It ");
}

function problemOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type" && issue.input === undefined) return "it is missing";
  const keys = issue.code === "unrecognized_keys" ? issue.keys : [];
  // In TOML a key belongs to the table above it, so a top-level key that is written too low ends up in that table.
  const stray = keys.find((key) => Object.hasOwn(CONTRACT.shape, key));
  return stray ? `${stray} is for the whole contract. Move it above the first [table]` : issue.message;
}
