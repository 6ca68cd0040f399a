// The words and literals of a note, and how each is recognised in a file. Patterns are built from escaped text alone,
// since a stored term may come from anyone.

export const TERM_TYPES = ["word", "name", "flag", "subcommand", "label", "number"] as const;

export interface Term {
  /** A word's stem, a name or flag as it is written, or a number with its unit, such as "30 seconds". */
  text: string;
  type: (typeof TERM_TYPES)[number];
}

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** What a quantity is multiplied by when code counts it in a smaller or a larger unit. */
const UNIT_FACTORS: [RegExp, number[]][] = [
  [/^(?:ms|milliseconds?)$/i, [0.001]],
  [/^(?:s|secs?|seconds?)$/i, [1000]],
  [/^(?:m|mins?|minutes?)$/i, [60, 60_000]],
  [/^(?:h|hours?)$/i, [60, 3600, 3_600_000]],
  [/^(?:d|days?)$/i, [24, 86_400, 86_400_000]],
  [/^weeks?$/i, [7, 604_800]],
  [/^(?:k|ki|ki?b)$/i, [1000, 1024]],
  [/^(?:mi|mi?b)$/i, [1e6, 2 ** 20]],
  [/^(?:gi|gi?b)$/i, [1e9, 2 ** 30]],
  [/^(?:%|percent)$/i, [0.01]],
  [/^(?:times|attempts|retries|bytes|characters|columns|spaces|px)$/i, []],
];

/** Prose gives an HTTP status by its number, and code often by its name. */
const HTTP_STATUSES = new Map(
  `200:ok 201:created 202:accepted 204:no_content 301:moved_permanently 302:found 303:see_other 304:not_modified
   307:temporary_redirect 308:permanent_redirect 400:bad_request 401:unauthorized 403:forbidden 404:not_found
   405:method_not_allowed 409:conflict 410:gone 413:payload_too_large 415:unsupported_media_type
   422:unprocessable_entity 429:too_many_requests 500:internal_server_error 502:bad_gateway 503:service_unavailable
   504:gateway_timeout`
    .split(/\s+/)
    .map((pair): [string, string[]] => [pair.slice(0, 3), pair.slice(4).split("_")]),
);

/** Words that prose spells out and code shortens. */
const SHORT_FORMS = new Map(
  `maximum:max minimum:min directory:dir folder:dir configuration:config configure:config environment:env module:mod
   argument:arg parameter:param authentication:auth database:db documentation:doc document:doc repository:repo
   message:msg request:req dependency:dep development:dev production:prod temporary:tmp connection:conn error:err
   boolean:bool second:sec variable:var command:cmd package:pkg length:len colour:color initialise:init wide:width
   cap:max limit:max macos:darwin attempt:retr try:retr`
    .split(/\s+/)
    .map((pair): [string, string] => {
      const [long = "", short = ""] = pair.split(":");
      return [stemOf(long), short];
    }),
);

export function stemOf(word: string): string {
  const singular = word
    .toLowerCase()
    .replace(/(?<=..)ies$|(?<=..)ied$/, "y")
    .replace(/(?<=..[^su])s$/, "");
  const bare = singular.replace(/(?<=.{3})(?:ing|ed)$|(?<=.{5})(?:ation|ion|ment|ly)$/, "");
  const single = bare === singular ? bare : bare.replace(/(?<=..)([^aeiouls])\1$/, "$1");
  return single.replace(/(?<=.{4})[ey]$/, "");
}

export function isUnit(word: string): boolean {
  return UNIT_FACTORS.some(([unit]) => unit.test(word));
}

export function isNumberWord(word: string): boolean {
  return NUMBER_WORDS.includes(word.toLowerCase());
}

/** A name that prose or other code would not have by chance, so that finding it is enough. */
export function isDistinctive({ text, type }: Term): boolean {
  if (type === "flag") return text.length >= 8;
  if (type === "name" && text.includes(" ")) return text.length >= 10;
  return type === "name" && text.length >= 5 && /[A-Za-z\d][-_/.:@]+[A-Za-z\d]|[a-z][A-Z]|[A-Za-z]\d/.test(text);
}

export interface Matcher {
  pattern: RegExp;
  /** Lower-case text, one of which is in anything that the pattern matches. */
  needles: string[];
}

export function matcherOf({ text, type }: Term): Matcher {
  if (type === "number") return numberMatcher(spellingsOf({ text, type }), HTTP_STATUSES.get(text));
  if (type === "word") return wordMatcher(text);
  if (type === "label") {
    const source = `(?<!\\w|\\w-|\\b(?:function|func|fn|const|let|var) )${RegExp.escape(text)}(?![\\w-])`;
    return { pattern: new RegExp(source), needles: [text.toLowerCase()] };
  }
  if (type === "subcommand") {
    // It is registered as a string, or follows its program on a command line, or is a function or a variant.
    const name = RegExp.escape(text);
    const variant = RegExp.escape(text.charAt(0).toUpperCase() + text.slice(1));
    const source = `(?:["'\`]|\\b(?:def|desc) :?|(?<=^(?:-? ?run: |[@-] ?|"[^"]+": "(?:.*&& )?)?[\\w./ -]+ )(?<!return ))${name}(?![\\w(-])|\\bdef ${name}\\(|^${variant} ?[({,]|^${name}[):]`;
    return { pattern: new RegExp(source), needles: [text.toLowerCase()] };
  }
  if (type === "flag" && text.startsWith("--")) {
    // A parser may declare `--dry-run` as "dry-run", dry_run or dryRun.
    const parts = text.slice(2).split("-");
    const name = parts.map(RegExp.escape).join("[-_]?");
    const source = parts.length > 1 ? `(?<![\\w]|\\w-)${name}` : `(?:--|["'])${name}`;
    const longest = parts.toSorted((a, b) => b.length - a.length)[0] ?? "";
    return { pattern: new RegExp(`${source}(?![\\w-])`, "i"), needles: [longest.toLowerCase()] };
  }
  if (/^[A-Z][A-Za-z]*(?:-[A-Z][A-Za-z]*)+$/.test(text)) {
    // An HTTP header has no case, and frameworks write it as HTTP_X_REQUEST_ID.
    const parts = text.toLowerCase().split("-");
    const pattern = new RegExp(`(?<![a-z\\d]|\\w-)${parts.join("[-_]")}(?![\\w-])`, "i");
    return { pattern, needles: [parts.join("-"), parts.join("_")] };
  }
  const before = /^\w/.test(text) ? String.raw`(?<!\w|\w-)` : text.startsWith("-") ? String.raw`(?<![\w-])` : "";
  const after = /\w$/.test(text) ? String.raw`(?!\w|-\w)` : "";
  return { pattern: new RegExp(before + RegExp.escape(text) + after), needles: [text.toLowerCase()] };
}

/** A stem with any short ending, as a word or as a part of a name in camel or snake case. */
function wordMatcher(stem: string): Matcher {
  const needles = [stem, SHORT_FORMS.get(stem) ?? []].flat();
  const forms = needles.flatMap((needle) => {
    const ending =
      needle.length > 3 ? "(?:e?[sdr]?|y|ie[sd]|.?ing|.?e[dr]|ers|at(?:e|ion)|ions?|ments?|ly)" : "(?:s|.?ing|.?ed)?";
    const capitalised = needle.charAt(0).toUpperCase() + needle.slice(1);
    return [
      `(?:(?<![A-Za-z])${RegExp.escape(needle)}|${RegExp.escape(capitalised)})${ending.replaceAll(".", "[a-z]")}(?![a-z])`,
      `(?<![A-Z])${RegExp.escape(needle.toUpperCase())}${ending.toUpperCase().replaceAll(".", "[A-Z]")}(?![A-Z])`,
    ];
  });
  return { pattern: new RegExp(forms.join("|")), needles };
}

/** How code may write the term: a quantity also in other units. */
export function spellingsOf({ text, type }: Term): string[] {
  if (type !== "number") return [text];
  const [written = "", unit = ""] = text.split(" ");
  const digits = isNumberWord(written) ? String(NUMBER_WORDS.indexOf(written.toLowerCase())) : written;
  const factors = UNIT_FACTORS.find(([each]) => each.test(unit))?.[1] ?? [];
  const scaled = factors.map((factor) => String(Number((Number(digits) * factor).toPrecision(12))));
  return [digits, ...scaled];
}

function numberMatcher(spellings: string[], status: string[] | undefined): Matcher {
  const sources = spellings.map((each) =>
    // A version stands for its series, and a whole number may be grouped or have a fraction of zero.
    each.includes(".")
      ? `${RegExp.escape(each)}(?!\\d)`
      : `${(each.match(/^.{1,3}?(?=(?:...)*$)|.../g) ?? []).map(RegExp.escape).join("[_,']?")}(?:\\.0+)*(?![_.]?\\d)`,
  );
  // "Node 20" is also 20.11.1, and 20.11 where that is plainly a version and no fraction.
  const [whole = "", scaled] = spellings;
  if (!scaled && /^\d{1,2}$/.test(whole))
    sources.push(
      String.raw`${whole}(?=\.\d+\.\d+(?![.\d]))`,
      String.raw`(?<=[a-z][:@]|v|version\W{1,4})${whole}(?=\.\d+(?![.\d]))`,
    );
  const numeral = `(?<![\\w.$]|\\w-(?=\\d+\\b(?!\\.)))v?(?:${sources.join("|")})`;
  const needles = spellings.map((each) => (each.includes(".") ? each : each.slice(0, each.length % 3 || 3)));
  if (!status) return { pattern: new RegExp(numeral), needles };
  const named = `${numeral}|status\\w*(?:::|\\.|[ :=]+:)?${status.join("_?")}\\b`;
  return { pattern: new RegExp(named, "i"), needles: [...needles, ...status.slice(-1)] };
}
