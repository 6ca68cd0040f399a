import { hasCodeWord, isProseWord, isSentence } from "./words.ts";

/**
 * How strongly the syntax around a value suggests a credential. With `literal`, any word is one. With `likely`, it is
 * one unless it reads as a name or a label. With `possible`, it is one only if it looks like one.
 */
export type Evidence = "literal" | "likely" | "possible";

/** A value without its quotes, and whether it had any. */
export interface Written {
  text: string;
  quoted: boolean;
}

const TEMPLATE =
  /^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_:.]+|[a-z]+_\w+|\d)$|\$\{|^\$\(|\$\(\w+[ )]|\{\{|#\{|^<.*>|^[<{[][\w\s"'$%.:|,/?=[-]*(?:[>}\]]|$)|^%(?:\(|[sdvq](?![A-Za-z\d])|\w+%$)|\{\w*\}|^\\+$|^@\w+@$|^__\w+__$|^ENC[([]|^(?:op|vault|env|file|arn|ssm):/;
const MASK = /\*{3}|x{5}|^x+$|\.{3}|…|•|\[redacted|^(.)\1*$/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|example|placeholder|dummy|fake|sample|redacted|todo|insert|replace)(?![a-z])|^your|change[_-]?(?:me|it|this)(?!\d)|[_-]here$|(?:^|[_-])(?:test|my|some|api)[_-](?:key|token|secret|password)$/i;
const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|required|optional|string|str|text|bytes|boolean|number|hidden|empty|unset|include|omit|compat|files|same-origin|[<>=~^v]{0,2}\d+(?:\.[\dx]+){2,}(?:-[\w.]+)?|(?:(?:my|new)[_-]?)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token))$/i;

/** A variable, a mask, a version or words that stand where a real value would go. */
export function isPlaceholder(value: string): boolean {
  return TEMPLATE.test(value) || MASK.test(value) || STAND_IN.test(value) || NOT_A_VALUE.test(value);
}

const CALL = /^[!&*@+-]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)#?[\w$]+)*[!?]?(?:[([<{]|::|->)/;
const MEMBER = /^[!&*@+:$-]{0,2}[A-Za-z_$][\w$]*(?:[?!]?\.#?[A-Za-z_$][\w$]*)+[!?]?$/;
const PATH =
  /^(?:~|\.{0,2}|[A-Z]:)[/\\][\w.-]+(?:[/\\][\w.-]*)*$|^[\w./-]+\.(?:txt|json|ya?ml|pem|key|env|md|[jt]sx?|py|go)(?::\d+)*$|:\/\//;
const NUMBERED_TERM =
  /^(?:(?:big)?u?int|float|bytes|base|utf-?|(?:scram-|hmac-)?sha-?|md|aes-?|argon|pbkdf|oauth|varchar|[uifv]|[her]s)\d{1,3}[a-z-]*(?:Array)?\[?$|^\d+(?:-?[a-z]{1,10}|\.\d+m?s)$|^\d{4}-\d\d-\d\d|^0x[\da-f_]{1,16}$|^\*?u?int\d\d?(?:\(|$)/;
/** The start of a group or a pattern, and assignments as a minifier chains them. */
const EXPRESSION = /^[(`=]|^\/\^|^(?:[\w$.]+=)?(?:null|void|!0|!1),/;

/** An unquoted value that reads as a call, a member, a path, a type or an algorithm. */
export function isCode(value: string): boolean {
  if (NUMBERED_TERM.test(value.toLowerCase().replace("array", "")) || EXPRESSION.test(value)) return true;
  // Generated passwords hold brackets, dots and slashes too.
  if (looksMadeUp(value)) return false;
  if (CALL.test(value)) return !(/^\w*\d/.test(value) && looksRandom(value) && !hasCodeWord(value));
  if (MEMBER.test(value))
    return !/\d/.test(value) || (hasCodeWord(value) && !/\d{3}/.test(value) && !isGenerated(value));
  return PATH.test(value) && !isGenerated(value);
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /\p{L}/u.test(value);
}

/** Names are made of words, while generated text changes between upper case, lower case and digits all the time. */
export function looksRandom(value: string): boolean {
  const pieces = value.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const meanLength = pieces.join("").length / pieces.length;
  return pieces.length >= 4 && meanLength < (/\d/.test(value) ? 3.6 : 2.8);
}

export function isGenerated(value: string): boolean {
  return value.length >= 16 && (looksRandom(value) || /^[a-z\d]{6}\.(?=.*\d)[a-z\d]{16}$/.test(value));
}

/** True for what people make up to pass a password policy, and no one would write as a word or a name. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || /^_|^(?:new|old)?_?(?:pass(?:word|wd)?|pwd?|arg|param|value)_?\d$/i.test(value)) return false;
  return mixesLettersAndDigits(value) || /^\d+$|[A-Za-z][!@#$%^*&+]+[A-Za-z]/.test(value) || isGenerated(value);
}

/** Addresses, versions, references, formats and the names of standards, which mix letters, digits and signs too. */
const TECHNICAL =
  /[/\\{}|]|@[\w-]+\.[a-z]|@[~^v]?\d+\.|^[a-z-]+@v?\d\d?$|^[#$@%&*.-]|%[\d.]*[a-z]\b|%[\dA-F]{2}|&#?\w+;|[!=]=|&&|\.[a-z]{1,4}(?:[:#]L?\d+)*$|^\w+(?:[=*:]\w+)+$|^(?:Test|Benchmark|PBKDF|Argon2|OAuth2|Auth0|Neo4j|Log4j|E2[eE]|K8s|I18n|1Password)/;
/** Typical of passwords: a symbol such as `!`, a digit in place of a letter, or a capitalised word with a year. */
const DISGUISED =
  /[A-Za-z\d][!@#$%^&*]|(?:^|-)[A-Z][a-z]*[013-57]+[a-z]+(?:[._-]|\d|$)|^[A-Z][a-z][A-Za-z._-]+\(?(?:19|20)\d\d\)?$/;

/** Stricter than `looksChosen`: true for a word that would be taken for a password wherever it stood. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 8 || value.length > 40 || !/\d/.test(value) || !/[a-z]/.test(value)) return false;
  if (/[^!-~]/.test(value) || TECHNICAL.test(value) || isPlaceholder(value)) return false;
  if (DISGUISED.test(value)) return !/^[a-z][\w.]*[([]|^\w+!$(?<![A-Z].*)/.test(value);
  const hasWord = /[A-Za-z][a-z]{4}/.test(value) || hasCodeWord(value);
  return /[A-Z]/.test(value) && !hasWord && !/_|^\d+-/.test(value) && looksRandom(value);
}

/** A name in camel case that says what it holds, such as `user1Password`. */
export function namesSecret(value: string): boolean {
  return /^(?:\w+\.)*[a-z]{2}[A-Za-z\d]*(?:Password|Key|Token|Secret)\d{0,4}$/.test(value);
}

const CONSTANT_NAME = /^[A-Z]+(?:_[A-Z\d]+)+$/;

export function isPassword({ text, quoted }: Written, evidence: Evidence): boolean {
  if (text.length < 4 || text.length > 300 || isPlaceholder(text) || CONSTANT_NAME.test(text)) return false;
  if (/\s/.test(text)) return evidence !== "possible" && isPassphrase(text, evidence);
  if (/^[,;:)|\\]|^--|^[a-z]+:$|^[^\p{L}\d]+$/u.test(text)) return false;
  const isDottedWords = MEMBER.test(text) && !hasCodeWord(text) && evidence !== "possible";
  if (!quoted && isCode(text) && !isDottedWords) return false;
  if (evidence === "literal") return quoted || !isProseWord(text);
  if (looksChosen(text)) return !PATH.test(text) || isGenerated(text);
  return evidence === "likely" && /^[ -~]+$/.test(text) && !hasCodeWord(text) && !isProseWord(text) && !PATH.test(text);
}

export function isLiteral(text: string): boolean {
  return isPassword({ text, quoted: true }, "literal");
}

function isPassphrase(text: string, evidence: Evidence): boolean {
  if (!/^[\p{L}\d]\S*(?: [\p{L}\d&]\S*){1,11}$/u.test(text) || /[(=:]/.test(text)) return false;
  return !isSentence(text) && (evidence === "literal" || /^[a-z]|\d/.test(text));
}

/** `certain` says that the name can only mean a secret, unlike `token`, which parsers have too. */
export function isKey({ text, quoted }: Written, certain: boolean): boolean {
  if (text.length < 8 || !/^[\w+/=.~:!@#$%^&*()|-]+$/.test(text) || text.includes("://")) return false;
  if (/^[a-z]+(?:\/[a-z\d_-]+){3,}$/.test(text)) return false;
  if (isPlaceholder(text) || (!quoted && isCode(text)) || CONSTANT_NAME.test(text)) return false;
  if (certain && mixesLettersAndDigits(text) && (quoted || text.length >= 12)) return true;
  return isGenerated(text) || (certain && looksMadeUp(text));
}
