import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { redactSecrets } from "../../src/base/redact/secrets.ts";
import { TOKEN_SHAPES } from "../../src/base/redact/token-rules.ts";
import { hex, mixed, TOKENS } from "../support/secrets.ts";

/** The kind, the text with `§` where the secret goes, and the secret. */
const IN_CONTEXT = [
  ["aws-secret-key", "aws_secret_access_key = §", `${mixed(13)}/${mixed(26)}`],
  ["azure-key", "AccountName=a;AccountKey=§;EndpointSuffix=b", `${mixed(86)}==`],
  ["azure-key", "/file?sv=2024&sig=§&sp=r", `${mixed(43)}%3D`],
  ["url-password", "postgres://app:§@db:5432/app", "p@ssw0rd"],
  ["url-password", "redis://:§@localhost", "opensesame"],
  ["authorization", '-H "Authorization: Bearer §"', hex(32)],
  ["authorization", '{"authorization": "Basic §"}', btoa("app:opensesame")],
  ["authorization", "send Bearer § with it", mixed(30)],
  ["password", "curl -s \\\n  -u admin:§ localhost", "opensesame"],
  ["password", "mysql -u root -p§ app", "opensesame"],
  ["password", "login --password § --verbose", "opensesame"],
  ["password", "login --password=§", "opensesame"],
  ["password", "login --db-password '§'", "open sesame now"],
  ["password", "export PGPASSWORD=§", "opensesame"],
  ["password", "  POSTGRES_PASSWORD: §", "opensesame"],
  ["password", "DB_PASS=§", "Xy7$k(2m!"],
  ["password", "password: §", "hunter2"],
  ["password", "password=§", "hunter2"],
  ["password", '{"user": "a", "password": "§"}', "opensesame"],
  ["password", '{\\"password\\":\\"§\\"}', "opensesame"],
  ["password", "Server=db;Pwd=§;Database=app", "hunter2"],
  ["password", "**Password:** §", "hunter2"],
  ["password", "the password is §.", mixed(12)],
  ["password", "The password for the staging database is `§`", "Tr0ub4dor&3"],
  ["api-key", "API_KEY=§", hex(32)],
  ["api-key", "HEROKU_API_KEY=§", "3f2b8c1e-7a4d-4e9b-b6a1-5c8d2e7f9a10"],
  ["api-key", "const apiKey = '§';", mixed(20)],
  ["api-key", "X-Api-Key: §", mixed(20)],
  ["api-key", "my api key is §", mixed(24)],
  ["api-key", "SECRET_KEY = '§'", `django-${mixed(9)}(#)${mixed(20)}`],
  ["secret", 'env["AUTH_TOKEN"] = "§"', hex(32)],
  ["secret", "/cb?access_token=§&state=1", mixed(20)],
  ["secret", "client_secret: §", `${mixed(3)}~${mixed(30)}`],
] as const;

const HARMLESS = [
  `Fixed in ${hex(40)}, see commit ${hex(7)}`,
  `The token ${hex(40)} names a commit`,
  "id: 3f2b8c1e-7a4d-4e9b-b6a1-5c8d2e7f9a10",
  `sha256: ${hex(64)}`,
  `"integrity": "sha512-${mixed(86)}=="`,
  `CACHE_KEY=${hex(32)}`,
  `key: "${hex(32)}"`,
  "password = getPassword()",
  "password = base64.b16encode(random_bytes[8:])",
  "connect(password=password, token=self.token)",
  "connect(password=pw)",
  "token: string; password: Uint8Array",
  "apiKey: process.env.KEY",
  ["API_KEY=$", "{VAR}"].join(""),
  "DB_PASSWORD=$DB_PASSWORD",
  "API_KEY=your-api-key-here",
  "API_KEY=<key>",
  'password: "********"',
  '"password": "Enter your password"',
  '"pbkdf2-password": "1.2.1"',
  "user_pass = '%s:%s' % pair",
  "max_tokens = 100000000",
  "PWD=/home/dev/proj",
  "if (password === other1) return",
  "postgres://user:password@localhost:5432/app",
  "http://localhost:3000/@scope/name",
  "ssh://git@host:22/repo.git",
  "Authorization: Bearer $TOKEN",
  "Use the --password option, or --password-stdin",
  "The password is stored in the keychain",
  "The password is base64-encoded",
  "Hash the password to argon2id",
  "The password is sha256",
  "risk-assessment-for-the-new-payment-provider",
  `ghp_${"x".repeat(36)}`,
  "mkdir -p build && docker run -u 1000:1000 app",
  "Starts with -----BEGIN PRIVATE KEY----- and goes on",
];

const tokenSamples = Object.entries(TOKENS).flatMap(([kind, samples]) =>
  samples.map((sample) => [kind, sample] as const),
);

test("every token shape has a sample", () => {
  expect(Object.keys(TOKENS)).toEqual(TOKEN_SHAPES.map((shape) => shape.kind));
});

test.each(tokenSamples)("a %s is found alone and inside other text", (kind, sample) => {
  for (const frame of ["§", "use § now", 'TOKEN="§"', "a\\n§\\n", "認証§。", "?q=a%3D§&b"]) {
    const text = frame.replace("§", `[redacted ${kind}]`);
    expect(redactSecrets(frame.replace("§", sample))).toEqual({ text, found: [kind], values: [sample] });
  }
});

test.each(IN_CONTEXT)("a %s is found in %j", (kind, frame, secret) => {
  const text = frame.replace("§", `[redacted ${kind}]`);
  expect(redactSecrets(frame.replace("§", () => secret))).toEqual({ text, found: [kind], values: [secret] });
});

test.each(HARMLESS)("%j is left alone", (text) => {
  expect(redactSecrets(text)).toEqual({ text, found: [], values: [] });
});

describe.each(["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])("a %s", (label) => {
  const lines = [`-----BEGIN ${label}-----`, "Version: 1", mixed(64), mixed(64), "Qw==", `-----END ${label}-----`];

  test.each(["\n", "\r\n", "\\n", "\n    ", '\\n" +\n"'])("with lines joined by %j, whole or cut off", (separator) => {
    for (const kept of [lines, lines.slice(0, -1), lines.slice(0, -2)]) {
      const { text } = redactSecrets(`Before\n${kept.join(separator)}\nand then we left`);
      expect(text).toBe("Before\n[redacted private-key]\nand then we left");
    }
  });
});

test("a secret inside a harmless value is found, and each kind is named once", () => {
  const { text, found } = redactSecrets('key: "password=hunter2" token: password=hunter3');
  expect(text).toBe('key: "password=[redacted password]" token: password=[redacted password]');
  expect(found).toEqual(["password"]);
});

test("redacting twice finds nothing more", () => {
  const pieces = [
    ...tokenSamples.map(([, sample]) => sample),
    ...IN_CONTEXT.flatMap(([, frame, secret]) => [...frame.split("§"), secret]),
    ..." \n\"'=:[]@",
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
    const { text } = redactSecrets(parts.join(""));
    expect(redactSecrets(text)).toEqual({ text, found: [], values: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a marker gives no word beside it away as a password", () => {
  const rest = `${" and so on".repeat(6)} with build Rc2-x86!9 of it`;
  expect(redactSecrets(`[redacted password]${rest}`).found).toEqual([]);
  expect(redactSecrets(`password ${"Tr0ub@dor!x ".repeat(20_000)}`).text).toEndWith("Tr0ub@dor!x ");
}, 30_000);

// Quadratic work on any of these would outlast the test's limit many times over.
test.each([
  "eyJ-",
  "key=",
  "password=ab12,",
  'token="',
  "://a:",
  "curl ",
  "password ",
  "-----BEGIN PRIVATE KEY-----",
  "_sk-",
  "\\",
  "password,a\n",
  '  "data": {\n',
  "a",
])(
  "a secret after 256 KB of %j is found",
  (unit) => {
    const { text } = redactSecrets(`${"".padEnd(256 * 1024, unit)}\n.\nghp_${mixed(36)}`);
    expect(text).toEndWith("[redacted github-token]");
  },
  30_000,
);
