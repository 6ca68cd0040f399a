// File formats in which a credential is recognised by its position alone.
import { readValue, secretOf } from "./read-value.ts";
import {
  bySyntax,
  endOf,
  LINE_PREFIX,
  lineBefore,
  type Secret,
  type SecretRule,
  secretIn,
  textBefore,
} from "./rule.ts";
import { isLiteral, isPassword, isPlaceholder, looksMadeUp, looksRandom } from "./values.ts";

/** `host:port:database:user:password`. Only the usual ports count, or grep's `file:line:` would look the same. */
const pgpass: SecretRule = {
  hints: ["543", ":54", "6432", ":*:", "25060", "26257"],
  pattern: /:(?:\d?54\d\d|6432|6543|25060|26257|\*):[\w*-]{1,63}:[\w.@*-]{1,63}:([^\s"'`]{4,200})/g,
  judge(match) {
    const { 1: text = "", index, input } = match;
    const isHost = /(?:^|[\s"'`→+])[\w.*-]+$/.test(lineBefore(input, index));
    const isSecret = isHost && !/^[\da-f]{0,4}(?::[\da-f]{0,4})+$|^[\da-f]{4}$/.test(text) && isLiteral(text);
    return isSecret ? secretIn(match, "password", text) : undefined;
  },
};

/** An AWS secret key has no prefix, but usually comes soon after its access key id, which has one. */
const awsSecretKey: SecretRule = {
  hints: ["akia", "asia"],
  pattern: /A[KS]IA[A-Z\d]{16}\b[\s\S]{0,80}?[^\w+/]([A-Za-z\d+/]{40})(?![\w+/=])/g,
  judge(match) {
    const [, key = ""] = match;
    return /[A-Z]/.test(key) && looksRandom(key) && !key.includes("EXAMPLE")
      ? secretIn(match, "aws-secret-key", key)
      : undefined;
  },
};

const MANIFEST_REACH = 2000;
const KIND = /\bkind"?: "?(\w+)/;
const FIELD = new RegExp(String.raw`\r?\n${LINE_PREFIX}( {1,40})"?[\w.-]{1,100}"?: [^\n]*`, "y");
const PREFIX = new RegExp(`^${LINE_PREFIX}`);

/**
 * Every value of a Kubernetes Secret, whatever its name. `kubectl` prints `kind` after the data, while people write it
 * before.
 */
const kubernetesSecret: SecretRule = {
  hints: ["secret"],
  pattern: /\b(?:data|stringData)(?::|": \{)(?=\r?\n)/g,
  judge(match) {
    const { index, input } = match;
    const depth = lineBefore(input, index).replace(PREFIX, "").replace('"', "").length;
    const secrets: Secret[] = [];
    let end = endOf(match);
    FIELD.lastIndex = end;
    for (let field = FIELD.exec(input); field && (field[1] ?? "").length > depth; field = FIELD.exec(input)) {
      end = endOf(field);
      const value = readValue(input, field.index + field[0].indexOf(": ") + 2);
      if (value.text.length >= 4 && !isPlaceholder(value.text)) secrets.push(secretOf("secret", value, input));
    }
    const before = textBefore(input, index, MANIFEST_REACH)
      .split(/---|apiVersion/)
      .at(-1);
    const [, kind] = KIND.exec(before ?? "") ?? KIND.exec(input.slice(end, end + MANIFEST_REACH)) ?? [];
    return kind === "Secret" ? secrets : undefined;
  },
};

const isChosen = (text: string): boolean => isPassword({ text, quoted: true }, "possible");

export const FILE_RULES: SecretRule[] = [
  pgpass,
  awsSecretKey,
  kubernetesSecret,
  // Postfix's relay, Redis's access lists, and routers.
  bySyntax(
    "password",
    [":587", ":465", ":25 ", ":25\t"],
    /[\w\]]:(?:587|465|25)[ \t]{1,20}[\w.@+-]{1,80}:([^\s"]{4,200})/g,
    isLiteral,
  ),
  bySyntax("password", [" on >"], /\b(?:user|setuser) [\w.-]{1,60} on >([^\s"]{4,200})/gi, isLiteral),
  bySyntax(
    "password",
    ["enable ", "username ", "community "],
    /\b(?:(?:enable|username [\w.-]{1,40}(?: privilege \d\d?)?) (?:secret|password)(?: \d)?|snmp-server community|r[ow]community) ([^\s"]{4,200})/g,
    isChosen,
  ),
  bySyntax("secret", [".dockerc"], /\.dockerc(?:onfigjson|fg)"?: "?(e[wy][\w+/=]{30,})/g, looksRandom),
  // `user:password` as one value, after a name such as `auth` or `login`.
  bySyntax(
    "password",
    ["auth", "bundle_", "userpwd", "login", "account"],
    /(?:auth|\bBUNDLE_\w{1,80}|userpwd|login|account(?: is)?)["']?(?: ?[:=,] ?| )["']?[\w.@-]{1,60}:(?!\/\/)([^\s"'`,;]{4,200})/gi,
    looksMadeUp,
  ),
];
