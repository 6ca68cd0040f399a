// Secrets with no shape of their own, known by the words or the syntax before them.
import type { Secret, SecretRule } from "./rule.ts";
import { isCode, isPlaceholder, looksRandom, mixesLettersAndDigits } from "./values.ts";

const PLAIN = String.raw`[^\s"'\x60,;&\\<]`;
/** Punctuation is part of a bare value unless it starts the next field, an escaped newline or a closing tag. */
const BARE = String.raw`(?=[^\s"'\x60])${PLAIN}*(?:(?:[,;&](?![\w.-]{1,40}[=:])|\\(?![nr])|<(?!/))${PLAIN}*){0,16}`;
/** Captures an opening quote, if any, with the value: in double quotes, single quotes, backticks, or bare. */
const VALUE = String.raw`(\\?"[^"\n]*|'[^'\n]*|\x60[^\x60\s]*|${BARE})`;
const PASSWORD_NAME = "pass(?:word|wd|phrase)?|pwd";
const KEY_NAME = "secret|token|credentials?|auth|key";
const NAME_SUFFIX = String.raw`(?:[_-]?(?:base|value|prod|production|staging|dev|test|live|\d{1,2}))?`;
const NAMES_A_SECRET = /pass(?:word|wd|phrase)|secret|token|credential|key/i;
const SECRET_KEY_NAME =
  /(?:api|access|secret|private|auth|account|signing|encryption|master|license|subscription|client|service|app|admin)[_.-]?key/i;
const PLAIN_KEY_NAME = /(?:public|pub|cache|primary|foreign|sort|partition|idempotency|storage|gpg|site)_?key/i;

interface Value {
  text: string;
  quoted: boolean;
}

function readValue(written: string): Value {
  const quote = /^(?:\\?"|['`])/.exec(written)?.[0];
  if (quote) return { text: written.slice(quote.length, written.endsWith("\\") ? -1 : undefined), quoted: true };
  return { text: written.replace(/[,;.)}\]\\]{1,8}$/, ""), quoted: false };
}

/** `literal` says that the syntax leaves no room for a variable's name, so that a plain word is a password too. */
function isPassword({ text, quoted }: Value, literal: boolean): boolean {
  if (text.length < 4 || isPlaceholder(text) || (!quoted && isCode(text))) return false;
  if (/\s/.test(text)) return /^[a-z\d]\S*(?: [a-z\d]\S*){1,11}$/.test(text) && !NAMES_A_SECRET.test(text);
  if (/^[A-Z]+(?:_[A-Z\d]+)+$|^[,;:)|]/.test(text)) return false;
  if (mixesLettersAndDigits(text)) return quoted || literal || !/^_|pass(?:word|wd)?\d$/i.test(text);
  if (NAMES_A_SECRET.test(text) && !literal) return false;
  return quoted || literal || looksRandom(text) || /^\d{6,}$|[A-Za-z][!@#$%^*][A-Za-z]/.test(text);
}

/** `certain` says that the name can only mean a secret, unlike `token`, which parsers have too. */
function isKey({ text, quoted }: Value, certain: boolean): boolean {
  if (text.length < 8 || !/^[\w+/=.~:!@#$%^&*()|-]+$/.test(text) || text.includes("://")) return false;
  if (isPlaceholder(text) || (!quoted && isCode(text)) || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(text)) return false;
  if (certain && mixesLettersAndDigits(text) && (quoted || text.length >= 12)) return true;
  return text.length >= 16 && looksRandom(text);
}

function kindOfKey(name: string): string {
  if (/aws.*secret|secret_?access_?key/i.test(name)) return "aws-secret-key";
  if (/azure|accountkey|sharedaccesskey/i.test(name)) return "azure-key";
  return /key/i.test(name) ? "api-key" : "secret";
}

function judgeNamed(name: string, value: Value, literal: boolean): Secret | undefined {
  if (/pass(?:word|wd|phrase)|(?:[_.-]|db)(?:pass|pwd)$|^Pwd$/i.test(name) && name !== "PWD") {
    return isPassword(value, literal) ? { kind: "password", value: value.text } : undefined;
  }
  const isKeyName = /key(?![a-z])/i.test(name);
  const certain = SECRET_KEY_NAME.test(name) || /secret|(?:api|access|auth|refresh|bot)[_.-]?token/i.test(name);
  if (isKeyName && !certain && (!/_KEY/.test(name) || PLAIN_KEY_NAME.test(name))) return undefined;
  const isLiteralWord = literal && certain && value.text.length >= 8 && isPassword(value, true);
  return isLiteralWord || isKey(value, certain || (literal && !isKeyName))
    ? { kind: kindOfKey(name), value: value.text }
    : undefined;
}

/** Patterns start at the telling word, which is far quicker to find than the start of the name that holds it. */
function wholeName({ input, index }: RegExpExecArray, ending: string): string {
  let start = index;
  while (start > 0 && index - start < 40 && /[\w.-]/.test(input.charAt(start - 1))) start--;
  return input.slice(start, index) + ending;
}

const assignment: SecretRule = {
  pattern: new RegExp(
    String.raw`((?:${PASSWORD_NAME}|${KEY_NAME})${NAME_SUFFIX})((?:\\?["']\]?|\*\*)?(?:: (?:str|string) =|[ \t]{0,24}(?::=|=>|[=:]))(?:\*\* )?[ \t]{0,24})${VALUE}`,
    "gi",
  ),
  judge(match) {
    const [, ending = "", operator = "", written = ""] = match;
    const name = wholeName(match, ending);
    const value = readValue(written);
    // `token => …` is a function, and `password::Hash` a path.
    if (!value.quoted && (operator.includes("=>") || /^[:=>]/.test(written))) return undefined;
    const isVariable = /^(?:=|: )$/.test(operator) && name === name.toUpperCase() && !/[,)]$/.test(written);
    return judgeNamed(name, value, isVariable || (operator === "=" && name.startsWith("--")));
  },
};

const commandFlag: SecretRule = {
  pattern: new RegExp(`(--(?:[a-z]{1,12}-){0,2}(?:password|passphrase|pass|token|secret|key)) ${VALUE}`, "g"),
  judge({ 1: name = "", 2: written = "", index, input }) {
    const value = readValue(written);
    const isUsageText = /^-|^[A-Z_]+$|^(?:flags?|options?|arguments?|to|is|and|or|for|with|when|from|must|will|was)$/;
    if (isUsageText.test(value.text) || input.startsWith("--no-", index)) return undefined;
    return judgeNamed(name, value, true);
  },
};

const prose: SecretRule = {
  pattern: new RegExp(
    String.raw`(password|passphrase|passcode|secret|token|(?:api|access|secret|license) key)(?:(?: (?:for|of|to|on)(?: [\w.@'-]{1,40}){1,4}?)?(?: (?:is|was)(?: now| still)?:?|:)| (?:set |changed )?to)? ${VALUE}`,
    "gi",
  ),
  judge([whole, name = "", written = ""]) {
    const { text, quoted } = readValue(written);
    const isPasswordName = /^pass/i.test(name);
    const isStated = whole.length > name.length + written.length + 1;
    const isRandom = text.length >= (isPasswordName ? 8 : 16) && looksRandom(text) && mixesLettersAndDigits(text);
    const isChosen = isPasswordName && isStated && text.length >= 6 && /^[A-Za-z][^\s-]*\d/.test(text);
    if (!(isRandom || isChosen) || /[\s=(]|:\/\//.test(text.replace(/={1,2}$/, ""))) return undefined;
    if (isPlaceholder(text) || isCode(text) || (!isStated && !isPasswordName && !quoted && /^[a-f\d-]+$/.test(text))) {
      return undefined;
    }
    return { kind: isPasswordName ? "password" : kindOfKey(name), value: text };
  },
};

/** A rule whose first group is a secret unless it is a placeholder or `confirm` denies it. */
function bySyntax(kind: string, pattern: RegExp, confirm: (value: string) => boolean = () => true): SecretRule {
  return {
    pattern,
    judge: ([, value]) => (value && !isPlaceholder(value) && confirm(value) ? { kind, value } : undefined),
  };
}

const isNotTheWord = (value: string): boolean => !/^(?:pass(?:word|wd)?|pwd?|secret|token)$/i.test(value);
const isCredential = (value: string): boolean => mixesLettersAndDigits(value) || looksRandom(value);

export const CONTEXT_RULES: SecretRule[] = [
  bySyntax("url-password", /:\/\/[^\s:/"'<>[]{0,100}:([^\s/"'<>`]{1,200})@(?=[\w[$-])/g, isNotTheWord),
  bySyntax(
    "authorization",
    /authorization(?:\\?["']\]?)? ?[:=,] ?(?:\\?["'`])?(?:bearer|basic|token|apikey|bot|negotiate) ([\w+/=.~:-]{8,})/gi,
    isCredential,
  ),
  bySyntax("authorization", /(?:Bearer|Authorization:) ([\w+/=.~-]{16,})/g, looksRandom),
  bySyntax(
    "password",
    /curl (?:[^\n]|\\\n){0,300}?(?:-u ?|--user[ =])["']?[\w.@$-]{0,100}:([^\s"'`/][^\s"'`]*)/g,
    isNotTheWord,
  ),
  bySyntax("password", /(?:mysql(?:dump|admin)? [^\n]{0,120}? -p|sshpass -p ?)["']?([^\s"'`]{4,})/g, isNotTheWord),
  bySyntax("azure-key", /[?&]sig=([\w%+/=]{30,})/g, (value) => /%3D$|=$/i.test(value)),
  assignment,
  commandFlag,
  prose,
];
