// Passwords on command lines, where the meaning of a short flag or an argument depends on the tool. Long flags, such as
// `--password`, are left to named-rule.ts.
import { literalAt, readValue, secretOf, type Value } from "./read-value.ts";
import { endAt, endOf, lineBefore, type Secret, type SecretRule } from "./rule.ts";
import { type Evidence, isPassword } from "./values.ts";
import { isProseWord } from "./words.ts";

interface Tool {
  /** A pattern without capturing groups. With a `position`, the plain start of each alternative is its hint. */
  command: string;
  /** The flags that take a password, whether attached or as the next word. */
  flags?: string[];
  /** The password must be attached, as in `-pSECRET`, since the flag alone makes the tool prompt for one. */
  attached?: boolean;
  /** The index of the password among the arguments that are not flags. */
  position?: number;
  /** What separates the user's name from the password, where one argument holds both. */
  separator?: string;
}

const TOOLS: Tool[] = [
  {
    command: "(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|show|sh|backup|binlog))?|7z[az]?|(?:un)?rar",
    flags: ["-p"],
    attached: true,
  },
  {
    command: "(?:docker|podman|buildah|skopeo|nerdctl|oras|crane auth|registry|az|acr|oc|cf|fly) login",
    flags: ["-p"],
  },
  { command: "mongo(?:sh|dump|restore|export|import|stat)?|cqlsh|cypher-shell|twine upload|sshpass", flags: ["-p"] },
  { command: "sqlcmd|bcp|[oi]sql|ipmitool|mosquitto_[ps]ub|(?:un)?zip|security import", flags: ["-P"] },
  { command: "(?:redis|valkey)-(?:cli|benchmark)", flags: ["-a"] },
  { command: "ldap(?:search|add|modify|delete|whoami|passwd)|add-(?:generic|internet)-password", flags: ["-w"] },
  { command: "(?:unlock|create)-keychain|user(?:add|mod)", flags: ["-p"] },
  { command: "nuget push", flags: ["-k", "-ApiKey"] },
  { command: "signtool", flags: ["/p"] },
  { command: "ssh-keygen", flags: ["-N", "-P"] },
  { command: "openssl (?:enc|aes[\\w-]{0,12})", flags: ["-k"] },
  { command: "openssl", flags: ["-pass", "-passin", "-passout", "-password"], separator: "pass:" },
  { command: "curl", flags: ["-u", "-U", "--user", "--proxy-user"], separator: ":" },
  { command: "https?|xh", flags: ["-a", "--auth"], separator: ":" },
  { command: "smbclient|rpcclient", flags: ["-U", "--user"], separator: "%" },
  { command: "lftp", flags: ["-u"], separator: "," },
  { command: "xfreerdp", flags: ["/p:"], attached: true },
  { command: "sqlplus|expdp|impdp", position: 0, separator: "/" },
  { command: "vault login|cargo login|ConvertTo-SecureString|add-authtoken", position: 0 },
  {
    command: "rabbitmqctl add_user|rabbitmqctl change_password|wpa_passphrase|net user|htpasswd -(?:B?[nb]){2}B?",
    position: 1,
  },
  { command: "htpasswd(?: -\\w{1,3})? -\\w{0,3}b\\w{0,3}|mosquitto_passwd -b", position: 2 },
  { command: "mc alias set", position: 3 },
];

const AFTER_NAME = `(?= |["'],)`;
const MATCHERS = TOOLS.map((tool) => ({ tool, name: new RegExp(`(?:${tool.command})(?:\\.exe)?${AFTER_NAME}`, "y") }));
const MAX_WORDS = 40;
const GAP = /(?:[ \t]|\\\r?\n){1,80}/y;
/** One shell word. Its quoted parts may hold spaces, and a shell operator ends it. */
const WORD = /(?:[^\s"'`|;&<>\\]|&(?=\w)|\\[^\nnr"]|"[^"\n]{0,1000}"|'[^'\n]{0,1000}'){1,300}/y;
/** The next argument where a program or a Dockerfile gives the command as a list. */
const LISTED_WORD = /["'],\s{0,40}(?:\[\s{0,40})?["']([^"'\n]{1,300})/y;
/** What follows `-p` without being a password: the rest of a flag such as `-print`, or a port mapping. */
const NO_PASSWORD = /^(?:rint[f0]?|rune|erm|ath|thread|ipe|edantic|arallel|ort|assword|[\d.]+:[\d:]+(?:\/\w+)?)$/;

/** The arguments of a command. They end where the words turn into a sentence. */
function argumentsAt(text: string, index: number): Value[] {
  const words: Value[] = [];
  for (let end = index; words.length < MAX_WORDS; ) {
    const start = endAt(GAP, text, end);
    const next = start && endAt(WORD, text, start);
    if (!start || !next) break;
    const word = text.slice(start, next);
    const isProse = /^(?:[a-z]+[,.:?!]|try|run|but|so)$/.test(word) || (/^[a-z]{2,}$/.test(word) && isProseWord(word));
    if (isProse && !words.at(-1)?.text.startsWith("-")) break;
    words.push({ text: word, start, quoted: false, next });
    end = next;
  }
  return words;
}

function listedArgumentsAt(text: string, index: number): Value[] {
  const words: Value[] = [];
  LISTED_WORD.lastIndex = index;
  for (let item = LISTED_WORD.exec(text); item && words.length < MAX_WORDS; item = LISTED_WORD.exec(text)) {
    const [, word = ""] = item;
    words.push(literalAt(endOf(item) - word.length, word));
  }
  return words;
}

/** The word from `offset` on, without its quotes. */
function restOf({ text, start }: Value, offset: number): Value {
  const rest = text.slice(offset);
  const opening = /^["']/.test(rest) ? 1 : 0;
  return literalAt(start + offset + opening, rest.slice(opening).replace(opening ? /["'][.,)]*$/ : /["'.,)]+$/, ""));
}

function candidates({ flags = [], attached, position, separator }: Tool, words: Value[]): Value[] {
  if (position !== undefined) {
    const word = words.filter(({ text }) => !text.startsWith("-"))[position];
    return word ? [restOf(word, 0)] : [];
  }
  return words.flatMap((word, index) => {
    const following = words[index + 1];
    // The flag may end a cluster, as in `curl -fsSLu`.
    const lastFlag = separator && /^-[A-Za-z]{2,6}$/.test(word.text) ? `-${word.text.at(-1)}` : word.text;
    if (flags.includes(word.text) || flags.includes(lastFlag)) {
      return following && !attached && !following.text.startsWith("-") ? restOf(following, 0) : [];
    }
    const flag = flags.find((each) => word.text.startsWith(each.length > 3 ? `${each}=` : each));
    return flag ? restOf(word, flag.length + (word.text[flag.length] === "=" ? 1 : 0)) : [];
  });
}

function passwordOf(value: Value, separator: string | undefined): Value | undefined {
  if (!separator) return value;
  const at = value.text.indexOf(separator);
  if (at < 0) return undefined;
  // Some services take a key as the user's name, with no password.
  if (separator === ":" && at === value.text.length - 1 && at >= 16)
    return literalAt(value.start, value.text.slice(0, at));
  const password = restOf(value, at + separator.length);
  return separator === "/" ? literalAt(password.start, password.text.replace(/@[^@]*$/, "")) : password;
}

const toolArguments: SecretRule = {
  hints: TOOLS.flatMap(({ command, flags }) =>
    flags
      ? flags.flatMap((flag) => [..." \t\n\"'"].map((before) => before + flag.toLowerCase()))
      : command
          .toLowerCase()
          .split("|")
          .map((name) => name.replace(/[^\w -].*/, "")),
  ).concat("curl"),
  pattern: new RegExp(`\\b(?:${TOOLS.map(({ command }) => command).join("|")})(?:\\.exe)?${AFTER_NAME}`, "g"),
  judge({ index, input }) {
    return MATCHERS.flatMap(({ tool, name }): Secret[] => {
      const end = endAt(name, input, index);
      if (end === undefined) return [];
      const read = input[end] === " " ? argumentsAt : listedArgumentsAt;
      // Later flags belong to the command that sshpass runs.
      const words = read(input, end).slice(0, input.startsWith("sshpass", index) ? 2 : undefined);
      const evidence = tool.position === undefined || tool.separator ? "literal" : "likely";
      return candidates(tool, words)
        .flatMap((value) => passwordOf(value, tool.separator) ?? [])
        .filter((value) => !NO_PASSWORD.test(value.text) && !isProseWord(value.text) && isPassword(value, evidence))
        .map((value) => secretOf("password", value, input));
    });
  },
};

/** A rule for the value that follows its pattern. */
function valueAfter(
  hints: string[],
  pattern: RegExp,
  weigh: (value: Value, before: string) => Evidence | undefined,
): SecretRule {
  return {
    hints,
    pattern,
    judge(match) {
      const value = readValue(match.input, endOf(match));
      const evidence = weigh(value, lineBefore(match.input, match.index));
      return evidence && isPassword(value, evidence) ? secretOf("password", value, match.input) : undefined;
    },
  };
}

const READS_PASSWORD =
  /[^|\n]{0,160}?(?:--pass(?:word|phrase)-(?:stdin|fd)|sudo -k?S|passwd --stdin|(chpasswd)|--with-token|secret (?:set|put|create))/y;

const pipedPassword: SecretRule = {
  hints: ["echo ", "printf "],
  pattern: /\b(?:echo(?: -[ne])?|printf(?: ["']?%s["']?)?) ("[^"\n]{4,200}"|'[^'\n]{4,200}'|[^\s"'|]{4,200}) ?\|/g,
  judge(match) {
    const { 0: whole, 1: word = "", index, input } = match;
    READS_PASSWORD.lastIndex = endOf(match);
    const reader = READS_PASSWORD.exec(input);
    const written = restOf(literalAt(index + whole.lastIndexOf(word), word), 0);
    const value = reader ? passwordOf(written, reader[1] ? ":" : undefined) : undefined;
    return value && isPassword(value, "literal") ? secretOf("password", value, input) : undefined;
  },
};

export const COMMAND_RULES: SecretRule[] = [
  toolArguments,
  pipedPassword,
  // Whatever the tool, `-p` after a user's name is a password or a port.
  valueAfter([" -p "], / -[uU] ?[\w.@-]{1,60} -[pP] /g, ({ text }) =>
    /^[\d.:]+(?:\/\w+)?$/.test(text) ? undefined : "possible",
  ),
  valueAfter(["/user:"], /\/user:\S{1,80} (?!\/)/gi, () => "possible"),
  valueAfter(["<<<"], /<<< ?/g, (_, before) => (/sudo -k?S|-stdin\b/.test(before) ? "literal" : undefined)),
  valueAfter(["pragma ", "sp_add"], /\b(?:pragma (?:re)?key ?= ?|sp_addlogin \S{1,80}, ?)/gi, ({ quoted }) =>
    quoted ? "literal" : undefined,
  ),
  // Redis, and SQL in MySQL's, Oracle's and ClickHouse's dialects.
  valueAfter(["auth "], /\bAUTH (?:default )?/g, (_, before) =>
    /(?:^|> |redis-cli.* )$/.test(before) ? "possible" : undefined,
  ),
  valueAfter(
    ["identified "],
    /\bidentified (?:(?:with|via) \S{1,40} )?(?:by|as|using) (?:password )?/gi,
    ({ quoted }, before) =>
      /\b(?:user|role|grant|link)\b.*\S $|^\s*$/i.test(before) && (quoted || /\b(?:create|alter|grant) /i.test(before))
        ? "literal"
        : undefined,
  ),
];
