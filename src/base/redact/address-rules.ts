// Credentials in URLs, connection strings and HTTP headers.
import { bySyntax, endOf, type Secret, type SecretRule, textBefore } from "./rule.ts";
import {
  isGenerated,
  isLiteral,
  isPassword,
  isPlaceholder,
  looksMadeUp,
  looksRandom,
  mixesLettersAndDigits,
} from "./values.ts";

/** Text after an `@` that is clearly a host, and so is unlikely to be the middle of a password. */
const HOST = /^(?:(?:[\w-]+\.)+[a-z]{2,}|[\d.]{7,}|localhost|[\w.-]+:\d+)(?:[:/?#,]|$)/;

/** People paste passwords into URLs without encoding them, so `/`, `#`, `?` and `@` may all be part of one. */
function passwordBeforeHost(rest: string): string | undefined {
  const ends = [...rest.matchAll(/@(?=[\w[$/{<-])/g)].map(({ index }) => index);
  const end = ends.find((index) => HOST.test(rest.slice(index + 1))) ?? ends.at(-1);
  return end === undefined || rest.startsWith("@sha256:", end) ? undefined : rest.slice(0, end);
}

const urlPassword: SecretRule = {
  hints: ["://"],
  pattern: /:\/\/([^\s:/"'<>[]{0,100}):([^\s"`<>]{1,300})/g,
  judge(match) {
    const { 1: user = "", 2: rest = "", index, input } = match;
    const password = passwordBeforeHost(rest);
    if (!password || isPlaceholder(password) || /'[,)]|:\/\/|\|\^/.test(password)) return undefined;
    const isWeb = /(?:https?|wss?|file)$/.test(textBefore(input, index, 5));
    const isHostAndPort =
      /^(?:\d{1,5}|\$\w+|[A-Z_]+|port|)[/?#,]/.test(password) && (isWeb || /\.|^localhost$/.test(user));
    const start = endOf(match) - rest.length;
    return isHostAndPort ? undefined : { kind: "url-password", start, end: start + password.length };
  },
};

const isCredential = (value: string): boolean => mixesLettersAndDigits(value) || looksRandom(value);

/** `user:password@tcp(host)` as Go writes it, and the same before a plain host with a port or a path. */
const bareAddress: SecretRule = {
  pattern: /@(?:(tcp|unix)\(|[\w.-]{1,80}(?::\d{2,5}\b|\/\w))/g,
  judge({ 0: host, 1: protocol, index, input }) {
    const [, password] =
      /(?:^|[\s"'`=(\\])[\w.-]{1,40}:(?!\/\/)([^\s"'`]{4,})$/.exec(textBefore(input, index, 100)) ?? [];
    if (!password || password.includes("://") || /^\w+:\w+:/.test(password)) return undefined;
    const isSecret = host.includes("/")
      ? looksMadeUp(password)
      : isPassword({ text: password, quoted: true }, protocol ? "literal" : "possible");
    return isSecret ? { kind: "url-password", start: index - password.length, end: index } : undefined;
  },
};

const SESSION_COOKIE = /sess|sid|auth|token|jwt|remember|login|csrf|xsrf/i;

const cookies: SecretRule = {
  hints: ["cookie", " -b "],
  pattern: /(?:cookie["']?\]? ?[:=,] ?\[?|--cookie[ =]| -b )["'`]?([\w.-]{1,60}=[^\n"'`]{1,4000})/gi,
  judge(match) {
    const [, list = ""] = match;
    const listStart = endOf(match) - list.length;
    return [...list.matchAll(/(?:^|; ?)([\w.-]{1,60})=([\w%+/=.:|~-]{8,})/g)].flatMap((cookie): Secret[] => {
      const [, name = "", value = ""] = cookie;
      const isSecret = SESSION_COOKIE.test(name)
        ? isCredential(value)
        : isGenerated(value) && !/^(?:path|domain)$/i.test(name);
      const end = listStart + cookie.index + cookie[0].length;
      return isSecret && !isPlaceholder(value) ? [{ kind: "cookie", start: end - value.length, end }] : [];
    });
  },
};

export const ADDRESS_RULES: SecretRule[] = [
  urlPassword,
  bareAddress,
  bySyntax("url-password", ["://"], /:\/\/([\w-]{20,200}):?@\w/g, isGenerated),
  bySyntax("password", ["connect ", "conn "], /\bconn(?:ect)? \w{1,40}\/([^\s"@/]{4,100})@\w/gi, isCredential),
  bySyntax("url-password", ["jdbc:oracle"], /jdbc:oracle:\w{3,4}:\w{1,40}\/"?([^\s"]{1,100})"?@/g, isLiteral),
  bySyntax(
    "authorization",
    ["authorization"],
    /authorization(?:["']\]?)? ?(?:[:=,]|=>)? ?["'`]?(?:bearer|basic|token|api-?key|key|bot|negotiate|ntlm|oauth|ssws|splunk) ([\w+/=.~:|-]{8,})/gi,
    isCredential,
  ),
  bySyntax(
    "authorization",
    ["bearer ", "authorization"],
    /(?:[Bb]earer|[Aa]uthorization["']?:) ["']?([\w+/=.~-]{16,})/g,
    looksRandom,
  ),
  bySyntax("authorization", ["digest "], /Digest username=[^\n]{0,400}?\bresponse="(\w{32,})/g, isCredential),
  bySyntax("authorization", ["auth "], /\bAUTH (?:PLAIN|LOGIN|XOAUTH2) ([\w+/=]{12,})/g, looksRandom),
  cookies,
  bySyntax(
    "cookie",
    ["jsessionid", "phpsessid", ".sid=", "_session="],
    /(?:JSESSIONID|PHPSESSID|connect\.sid|_session)=([\w%+/.-]{16,})/g,
    looksRandom,
  ),
  bySyntax("azure-key", ["sig="], /[?&;]sig=([\w%+/=]{30,})/g, (value) => /%3D$|=$/i.test(value)),
  bySyntax(
    "secret",
    ["signature=", "key=", "appid="],
    /[?&](?:(?:X-Amz-|X-Goog-)?Signature|key|appid)=([\w%+/=-]{20,})/g,
    looksRandom,
  ),
];
