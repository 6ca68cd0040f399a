// Secrets that have no recognisable format, and are found by the name that comes before them.
import { kindUnder, type Meaning, meaningOf } from "./names.ts";
import { literalAt, readValue, secretOf, type Value } from "./read-value.ts";
import { endAt, endOf, LINE_PREFIX, lineBefore, type Secret, type SecretRule, textBefore } from "./rule.ts";
import { type Evidence, namesSecret } from "./values.ts";

/** One name and the value that follows it. */
interface Pair {
  text: string;
  name: string;
  nameStart: number;
  /** What stands between the two. */
  link: string;
  value: Value;
}

interface Syntax {
  /** Matches from the end of the name to the start of the value. */
  link: RegExp;
  /** How strongly the syntax suggests a secret. Undefined if the match is not a name and its value after all. */
  weigh(pair: Pair): Evidence | undefined;
}

const sticky = (source: string): RegExp => new RegExp(source, "y");
const NEXT_LINE = String.raw`\r?\n${LINE_PREFIX}[ \t]{0,40}`;
const STARTS_LINE = new RegExp(`(?:^|["'\`])${LINE_PREFIX}[ \\t]*(?:[-#;*] ?|export )?$`);
const ENDS_LINE = /[ \t]{0,40}(?:[\r\n]|$|[ \t]#|["`](?![\w$]))/y;

const ifQuoted = ({ value }: Pair): Evidence | undefined => (value.quoted ? "likely" : undefined);
const isVariable = (name: string): boolean => name === name.toUpperCase();

/** True if the pair is all that its line holds, as in a config file and seldom in code. */
function fillsLine({ text, nameStart, value }: Pair): boolean {
  return endAt(ENDS_LINE, text, value.next) !== undefined && STARTS_LINE.test(lineBefore(text, nameStart));
}

function weighAssignment(pair: Pair): Evidence | undefined {
  const { text, name, nameStart, link, value } = pair;
  // Test runners write `PASS: TestName`, and `token => …` is a function.
  if (name === "PASS" && link.includes(":")) return undefined;
  if (!value.quoted && (link.includes("=>") || /^[:=>]/.test(value.text))) return undefined;
  // In `ok ? "password" : "text"`, the colon follows no name.
  if (/^["'] :/.test(link) && /\? ?["']$/.test(lineBefore(text, nameStart))) return undefined;
  const isArgument = /[,)}]/.test(text.charAt(value.next)) && text[nameStart - 1] !== "{";
  if (isVariable(name) && /^(?:=|: )$/.test(link) && !isArgument) return "literal";
  if (link === "=" && (name.startsWith("-") || isInConnectionString(pair))) return "literal";
  if (value.quoted) return "likely";
  if (namesSecret(value.text) && (isArgument || link.includes("="))) return undefined;
  if (link === "=" && name.includes(".") && fillsLine(pair)) return "literal";
  // `password = a.b` is code more often than it is INI.
  const isMember = link.includes(" =") && /^\D*\.\D*$/.test(value.text);
  return fillsLine(pair) && !isMember ? "likely" : "possible";
}

function isInConnectionString({ text, nameStart }: Pair): boolean {
  return /\w=[^;=]*; ?$|-literal=$|[?&]$|\b(?:user|host|dbname|port)=[^\s,]+ $|\buser(?:name)?=[^\s,]+,$/.test(
    lineBefore(text, nameStart),
  );
}

const SETS_VARIABLE = /\b(?:ENV|ARG|[Ss]et[Ee]nv|setx|set(?: -\w+)?|SET|config(?: --\w+)?|fastcgi_param) +(?:\S*:)?$/;
const DIRECTIVE = /^(?:requirepass|masterauth|bindpw|rootpw|auth_pass|wpa-psk)$/;
const NETRC = /\b(?:machine|default|account)\s[\s\S]*\b(?:login|user)\s+\S+\s+(?:\d+[\t→]\s*)?$|\bmachine \S+\.\S+\s+$/;
const SQL_ACCOUNT = /\b(?:create|alter) (?:user|role|login)\b|\b(?:with|login|encrypted) $/i;

/** A name and a value with only a space between them are mostly two words of a sentence. */
function weighWords(pair: Pair): Evidence | undefined {
  const { text, name, nameStart, value } = pair;
  if (name.startsWith("-")) {
    const isUsageText = /^-|^[A-Z_]+$/.test(value.text) || /^--(?:no|ask|with|show|skip|use|prompt)-/.test(name);
    return isUsageText ? undefined : /pass(?:word|wd|phrase)?$/i.test(name) ? "literal" : "likely";
  }
  const before = lineBefore(text, nameStart);
  if (DIRECTIVE.test(name)) return fillsLine(pair) || /set $/i.test(before) ? "literal" : "possible";
  if (name === "password" && NETRC.test(textBefore(text, nameStart))) return "literal";
  if (value.quoted && /^(?:password|psk)$/i.test(name) && (isVariable(name) || SQL_ACCOUNT.test(before)))
    return "literal";
  const isCompound = /[_.]|[a-z][A-Z]|PGPASS/.test(name);
  if (isCompound && SETS_VARIABLE.test(before)) return "likely";
  if (name === "PASS" && /\bUSER \S+\s+\W*$/.test(textBefore(text, nameStart))) return "literal";
  if (name === "pass" && /\buser \S+ $/.test(before)) return "possible";
  if (name === "PASS" || !fillsLine(pair)) return undefined;
  return value.quoted && text[value.start - 1] !== "`" ? "likely" : "possible";
}

/** Each is tried in turn. */
const SYNTAXES: Syntax[] = [
  // ${DB_PASSWORD:-…}
  { link: /:[-=](?! )/y, weigh: ({ text, nameStart }) => (text[nameStart - 1] === "{" ? "literal" : undefined) },
  // password: …    password = …    'password' => …    password: str = …    **Password:** …
  {
    link: /(?:["'`]\]?|\*\*|\[\])?(?:(?:: ?&?| )(?:[Ss]tr(?:ing)?|SecretStr) =|[ \t]{0,24}(?:[:?]=|=>|<-|[=:：]))(?:\*\* )?[ \t]{0,24}(?:&\w+ |!!str |(?:\[\]byte|Buffer\.from|SecretStr|Secret::new|String::from)\((?=["']))?/y,
    weigh: weighAssignment,
  },
  // YAML with the value on the next line
  {
    link: sticky(`: ?(?:[|>][+-]?)?${NEXT_LINE}(?:- )?`),
    weigh({ text, link, value }) {
      if (value.text.endsWith(":") || endAt(ENDS_LINE, text, value.next) === undefined) return undefined;
      return /^: ?[|>]/.test(link) ? "likely" : "possible";
    },
  },
  // Kubernetes' `name:` and `value:`, also in JSON, as XML attributes and as flags
  {
    link: sticky(
      `["']?,?(?:(?:${NEXT_LINE}#.{0,120}){0,3}${NEXT_LINE}| {0,4})(?:["']?(?:Parameter)?[Vv]alue["']?(?: {0,8}[:=] {0,8}|>)|(?:--value|--body|--secret-string|-b)[ =])`,
    ),
    weigh: ({ name, value }) => (isVariable(name) || value.quoted ? "literal" : "likely"),
  },
  // A flag and its value as items of a YAML list
  {
    link: sticky(`["']?${NEXT_LINE}- `),
    weigh: ({ name, value }) => (name.startsWith("--") && !value.text.startsWith("-") ? "likely" : undefined),
  },
  // getByLabel("Password").fill("…")
  { link: /["']?\]?["']\)\)?\.(?:fill|type|send_?[kK]eys)\(/y, weigh: ifQuoted },
  // expect "Password:" and then send "…"
  { link: /: ?["'][;\s{]{1,20}send (?:-- )?["']/y, weigh: () => "likely" },
  // XML with the name in one element and the value in the next
  { link: /<\/(?:key|name)>\s{0,80}<(?:string|value)>/y, weigh: () => "literal" },
  // <password>…</password>    <property name="password">…
  {
    link: /["']?(?: [\w:-]{1,30}="[^"\n]{0,60}"){0,3}>\s{0,40}(?:<!\[CDATA\[)?/y,
    weigh({ text, nameStart, value }) {
      if (endAt(/\s{0,40}(?:<\/|\]\]>)/y, text, value.next) === undefined) return undefined;
      return /(?:<|<\w+:|(?:name|key)=["'])$/.test(lineBefore(text, nameStart)) ? "likely" : undefined;
    },
  },
  // HCL: variable "db_password" { default = "…" }
  { link: /" \{[^{}]{0,200}?\b(?:default|value) {0,20}= /y, weigh: ifQuoted },
  // setenv("DB_PASSWORD", "…"), but not the list ["user", "password", "host"]
  {
    link: /["'], ?(?:default=)?/y,
    weigh({ text, name, nameStart, value }) {
      if (!value.quoted) return undefined;
      if (name.startsWith("--")) return "likely";
      const before = lineBefore(text, nameStart);
      if (/(?:env|set|put|add|define|fetch|get|header)\w*\( ?["']$/i.test(before)) return "likely";
      return /[({] ?["'#]+$/.test(before) ? "possible" : undefined;
    },
  },
  // env.DB_PASSWORD ?? "…"
  {
    link: /(?:["'][)\]])? (?:\|\||\?\?|\?:|or) /y,
    weigh: ({ name, value }) => (value.quoted && name.length > 9 ? "possible" : undefined),
  },
  // password == "…"
  { link: / ?[!=]==? ?/y, weigh: ({ value }) => (value.quoted ? "possible" : undefined) },
  // setPassword("…")
  {
    link: /\(/y,
    weigh: ({ name, value }) =>
      value.quoted ? (/(?:^|\.)(?:set|with)|^PASSWORD$|\.password$/i.test(name) ? "likely" : "possible") : undefined,
  },
  // SET PASSWORD FOR app = '…'
  { link: / (?:FOR|for) \S{1,100} ?= ?/y, weigh: ifQuoted },
  // A table's row: | Password | … |
  {
    link: /(?:`|\*\*)? {0,40}\| {1,40}/y,
    weigh: ({ text, value }) => (endAt(/ {0,60}\|/y, text, value.next) === undefined ? undefined : "possible"),
  },
  // --password …    ENV DB_PASSWORD …    requirepass …    netrc    SQL
  { link: /[ \t]{1,24}/y, weigh: weighWords },
];

const SPACED_VALUE = /[a-z]+(?: [a-z\d]+){2,7}(?=[\r\n"]|$)/y;
/** A value in a connection string. It runs to the semicolon, and may hold brackets and spaces. */
const DELIMITED_VALUE = /(?=[^;\s]{0,99}\d)\w[^\s;"'`]{3,100}(?:(?: \w{1,20}){1,3}(?=[;"])|(?=;\w[\w ]{0,30}=))/y;
const BRACED_VALUE = /\{[^{}\n]{4,100}\}(?=;)/y;

/** Config files need no quotes around a passphrase, and ODBC puts braces around an awkward password. */
function valueAfter(text: string, link: string, index: number, isInList: boolean): Value {
  const bracedEnd = link === "=" ? endAt(BRACED_VALUE, text, index) : undefined;
  const braced = bracedEnd && text.slice(index + 1, bracedEnd - 1);
  if (braced && /[\d;]/.test(braced) && !/[[(]/.test(braced)) return literalAt(index + 1, braced);
  const delimitedEnd = link === "=" && isInList ? endAt(DELIMITED_VALUE, text, index) : undefined;
  if (delimitedEnd) return literalAt(index, text.slice(index, delimitedEnd));
  const end = link === ": " || link === " = " ? endAt(SPACED_VALUE, text, index) : undefined;
  return end ? { text: text.slice(index, end), start: index, quoted: false, next: end } : readValue(text, index);
}

function secretAfter(text: string, nameStart: number, nameEnd: number): Secret | undefined {
  const name = text.slice(nameStart, nameEnd);
  const meaning = meaningOf(name);
  if (!meaning) return undefined;
  for (const syntax of SYNTAXES) {
    const index = endAt(syntax.link, text, nameEnd);
    if (index === undefined) continue;
    const link = text.slice(nameEnd, index);
    const value = valueAfter(text, link, index, /\w=[^;=\s]*;$/.test(textBefore(text, nameStart, 80)));
    const evidence = value.text.length >= 4 ? syntax.weigh({ text, name, nameStart, link, value }) : undefined;
    const kind = evidence && kindUnder(name, meaning, value, evidence);
    if (kind) return secretOf(kind, value, text);
  }
  return secretBefore(text, nameStart, name, meaning);
}

const VALUE_FIRST = new RegExp(String.raw`(?:- |\{\s*)"?value"?: (?=\S+?,?(?:${NEXT_LINE}| )"?name"?: ["']?$)`);

/** Finds the secret in a Kubernetes pair that has `value:` before `name:`. */
function secretBefore(text: string, nameStart: number, name: string, meaning: Meaning): Secret | undefined {
  if (!/name"?: ["']?$/.test(textBefore(text, nameStart, 8))) return undefined;
  const before = textBefore(text, nameStart);
  const match = VALUE_FIRST.exec(before);
  const value = match && readValue(text, nameStart - before.length + endOf(match));
  const kind = value && kindUnder(name, meaning, value, "likely");
  return kind ? secretOf(kind, value, text) : undefined;
}

/**
 * The pattern starts at a keyword such as "pass", which is far quicker to find than the start of the name around it.
 */
export const NAMED_RULE: SecretRule = {
  hints: [
    "pass",
    "pwd",
    "_pw",
    "pw:",
    "pw=",
    "pw ",
    'pw"',
    "pw'",
    "psk",
    "secret",
    "token",
    "cred",
    "auth",
    "key",
    "_pat",
    "salt",
    "pepper",
  ],
  pattern: /(?:pass|pw|psk|secret|token|cred|auth|key|_pat\b|salt|pepper)[\w-]{0,40}/gi,
  judge(match) {
    const { input, index } = match;
    let start = index;
    while (start > 0 && index - start < 40 && /[\w.-]/.test(input.charAt(start - 1))) start--;
    // A name after a slash is a file's, as in /etc/passwd, unless a flag or a setting is written that way.
    if (input[start - 1] === "/" && !/[=:]/.test(input.charAt(endOf(match)))) return undefined;
    return secretAfter(input, start, endOf(match));
  },
};
