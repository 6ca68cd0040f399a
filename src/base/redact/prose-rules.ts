// Credentials as people write them in a sentence.
import { kindOfKey } from "./names.ts";
import { literalAt, readValue, secretOf, type Value } from "./read-value.ts";
import { bySyntax, endAt, endOf, lineBefore, type SecretRule, textBefore } from "./rule.ts";
import {
  isCode,
  isGenerated,
  isPassword,
  isPlaceholder,
  looksMadeUp,
  looksRandom,
  mixesLettersAndDigits,
  namesSecret,
} from "./values.ts";

const KIND_OF_KEY = /\b(?:(api|access|secret|licen[cs]e|signing|encryption|master|private|my|our)|the|new) $/i;
/** As in "the password for the staging database". */
const OWNER = String.raw`(?: (?:for|of|to|on|in|at)(?: [\w.@'\x60/-]{1,40}){1,5}?)?`;
const VERB =
  "(?:(?: (?:is|was|will be|should be|becomes|remains)|['’]s)(?: (?:now|still|just|currently|actually))?(?: (?:set|changed|reset) to)?:?|:| (?:has been )?(?:set |changed |reset |rotated )?to| (?:[-–—→]|->))";
const LINK = `(${OWNER}${VERB})? (?:\\*\\*)?`;
const ENDS_SENTENCE = /(?:[.,;!)]?(?:[\n"]|$)|[.,;] )/y;
const WORDS_WITH_NUMBER = /^(?:[a-z]+[-/])*(?:\d+|[a-z]\d+)(?:[-/][a-z]+)+$|^[a-z]+-\d+$|^#\d+$/;

/** `stated` is true after "the password is", and false where the word only stands next to "password". */
function isPasswordInProse(value: Value, stated: boolean, text: string): boolean {
  const { text: word, quoted } = value;
  if (/[=(]/.test(word.replace(/=+$/, "")) && !looksRandom(word)) return false;
  if (isCode(word) || (namesSecret(word) && text[value.next] === ",") || WORDS_WITH_NUMBER.test(word)) return false;
  if (isPassword(value, "possible")) return stated || !/^\d+$|^[a-z]+(?:[_-][a-z\d]+)+$/.test(word);
  const standsAlone = quoted || (word.length >= 6 && endAt(ENDS_SENTENCE, text, value.next) !== undefined);
  return stated && standsAlone && !word.includes("_") && isPassword(value, "likely");
}

function isKeyInProse({ text, quoted }: Value, stated: boolean): boolean {
  if (!isGenerated(text) || !mixesLettersAndDigits(text) || isPlaceholder(text) || isCode(text) || namesSecret(text))
    return false;
  // "The token 9f3a…" may well name a commit.
  return !/[\s=(]|:\/\//.test(text.replace(/={1,2}$/, "")) && (stated || quoted || !/^[a-f\d-]+$/.test(text));
}

const statedPassword: SecretRule = {
  hints: ["pass", "pwd", "pw ", "pw:", "pw'"],
  pattern: new RegExp(`p(?:ass(word|phrase|code)?|wd?)${LINK}`, "gi"),
  judge(match) {
    const { 1: ending, 2: verb, index, input } = match;
    const value = readValue(input, endOf(match));
    if (!ending && /\w/.test(input.charAt(index - 1))) return undefined;
    // Tests and compilers have passes too, and `pwd` is a command.
    const isPw = /^pw[^d]/i.test(match[0]);
    if (!ending && !isPw && !(verb === " is" && isPassword(value, "possible"))) return undefined;
    // After "to" or a colon comes a plain word too often: "send the password to support".
    const isStated =
      /\b(?:is|was|be)\b|'s$/.test(verb ?? "") || (verb !== undefined && (value.quoted || /\d/.test(value.text)));
    return isPasswordInProse(value, isStated, input) ? secretOf("password", value, input) : undefined;
  },
};

const statedKey: SecretRule = {
  hints: ["secret", "token", " key"],
  pattern: new RegExp(`(secret|token|key)${LINK}(?=\\S{16})`, "gi"),
  judge(match) {
    const { 1: noun = "", 2: verb, index, input } = match;
    const before = textBefore(input, index, 16);
    const [qualifier = "", keyType] = KIND_OF_KEY.exec(before) ?? [];
    const isKey = /^key/i.test(noun);
    if (isKey ? !qualifier : /(?:next|page|sync|continuation)_?$/i.test(before)) return undefined;
    const value = readValue(input, endOf(match));
    const isSecret = isKeyInProse(value, Boolean(isKey ? keyType : verb));
    return isSecret ? secretOf(kindOfKey(qualifier + noun), value, input) : undefined;
  },
};

const NEARBY = 80;
const WORD = /[^\s"'`<>]+/g;
/** Words to skip: code, and `name=value` pairs, which the other rules handle. */
const COMPOUND = /[a-z]{3}=|^\w+:|=.*=|^[([]|^[^(]*\)/i;
/** The rest of the line, and the next line too after a colon. */
const FOLLOWING = /^[^\n]*(?:(?<=:\r?)\n[^\n]*)?/;

/** The fallback for unknown phrasings: a word that looks like a password is redacted if it stands near "password". */
const nearby: SecretRule = {
  hints: ["passw", "passphrase", "into users", "into accounts"],
  pattern: /pass(?:word|wd|phrase)|insert into (?:users|accounts) values/gi,
  judge({ index, input }) {
    const before = lineBefore(input, index).slice(-NEARBY);
    const start = index - before.length;
    const around = before + (FOLLOWING.exec(input.slice(index, index + 2 * NEARBY))?.[0] ?? "");
    return [...around.matchAll(WORD)].flatMap(({ 0: written, index: offset }) => {
      const at = start + offset;
      // Skip a word that the edge of the searched text cut in two.
      if (/[^\s"'`<>]/.test(input.charAt(at - 1) + input.charAt(at + written.length))) return [];
      const word = written.replace(written.includes("(") ? /[.,;:?]+$/ : /[.,;:?)\]]+$/, "");
      const isSecret = !COMPOUND.test(word) && looksMadeUp(word);
      return isSecret ? secretOf("password", literalAt(at, word), input) : [];
    });
  },
};

/** "Use … as the password", and "… is the password". */
const reversed: SecretRule = {
  hints: ["password"],
  pattern: / (?:as|is|for) (?:the|my|our|its|your) (?:\w{1,20} )?password\b/g,
  judge({ index, input }) {
    const start = Math.max(index - 100, 0);
    const value = readValue(input, start + input.slice(start, index).search(/\S*$/));
    return value.next === index && isPasswordInProse(value, false, input)
      ? secretOf("password", value, input)
      : undefined;
  },
};

/** "Log in with admin / …", and "credentials: admin:…". */
const userAndPassword: SecretRule = {
  hints: ["login", "log in", "sign in", "cred"],
  pattern:
    /\b(?:(?:log ?in|sign in)(?: with| as| using| is|:)|(?:credentials|creds)(?: for(?: [\w.-]{1,30}){1,3}?)?(?: are:?|:)?) `?[\w.@+-]{2,60}(?:`? \/ |`\/|[:/]|`? with )/gi,
  judge(match) {
    const value = readValue(match.input, endOf(match));
    const isPath = value.text.includes("/") || (/\w\/$/.test(match[0]) && /^[a-z_-]+\d?$/.test(value.text));
    const isSecret = !isPath && isPasswordInProse(value, false, match.input);
    return isSecret ? secretOf("password", value, match.input) : undefined;
  },
};

const pin = bySyntax(
  "password",
  ["pin ", "pin:", "passcode"],
  /\b(?:PIN|[Pp]asscode)(?: code| number)?(?: is|:| =) (\d{4,8})\b/g,
  () => true,
);

const adminPair = bySyntax(
  "password",
  ["admin", "root"],
  /(?:^|[\s"'`(])(?:admin|root)(?: \/ |[/:])([^\s"'`,;)]{8,40})/g,
  looksMadeUp,
);

const OTHER_LANGUAGES = [
  "passwort",
  "kennwort",
  "mot de passe",
  "contraseña",
  "senha",
  "wachtwoord",
  "hasło",
  "пароль",
  "密码",
  "パスワード",
  "비밀번호",
];

const translated: SecretRule = {
  hints: OTHER_LANGUAGES.flatMap((word) => (word.length > 2 ? word : [..." :：=是"].map((link) => word + link))),
  pattern: new RegExp(
    `(?:${OTHER_LANGUAGES.join("|")})(?: ?[:：=—是は는] ?| (?:ist|lautet|est|es|é|is|to) | )(?=[!-~])`,
    "gi",
  ),
  judge(match) {
    const { input } = match;
    const value = readValue(input, endOf(match));
    // Chinese and Japanese put no space between the password and the next word.
    const word = { ...value, text: value.text.replace(/[\u3000-\u9fff].*/, "") };
    return isPasswordInProse(word, false, input) ? secretOf("password", word, input) : undefined;
  },
};

export const PROSE_RULES: SecretRule[] = [
  statedPassword,
  statedKey,
  reversed,
  userAndPassword,
  adminPair,
  pin,
  translated,
  nearby,
];
