// The types that a setting can have. They do not use zod, since hooks read the settings and must start in milliseconds.
export interface Setting<Value> {
  /** The default. */
  fallback: Value;
  description: string;
  /** The values allowed, in words that can follow "must be". */
  expected: string;
  /** Gives nothing for a value that is not allowed. */
  parse(given: string): Value | undefined;
}

export function text(fallback: string, description: string): Setting<string> {
  return { fallback, description, expected: "some text", parse: (given) => given || undefined };
}

export function choice<const Option extends string>(
  options: [Option, ...Option[]],
  description: string,
): Setting<Option> {
  return {
    fallback: options[0],
    description,
    expected: `one of ${options.join(", ")}`,
    parse: (given) => options.find((option) => option === given),
  };
}

export function amount(fallback: number, [least, most]: [number, number], description: string): Setting<number> {
  return {
    fallback,
    description,
    expected: `a number from ${least} to ${most}`,
    parse: (given) => (given && Number(given) >= least && Number(given) <= most ? Number(given) : undefined),
  };
}

export function toggle(fallback: boolean, description: string): Setting<boolean> {
  const parse = (given: string): boolean | undefined =>
    /^(true|1|on|yes)$/i.test(given) ? true : /^(false|0|off|no)$/i.test(given) ? false : undefined;
  return { fallback, description, expected: "true or false", parse };
}

/** Any text is accepted, so that a wrong name cannot fail a search. `describeUnknownStages` reports it. */
export const stageNames: Setting<string> = {
  fallback: "none",
  description: "The ranking stages to leave out.",
  expected: "none, or names of stages, separated by commas",
  parse: (given) => given || "none",
};

export interface TagPattern {
  tag: string;
  pattern: RegExp;
}

export const tagPatterns: Setting<TagPattern[]> = {
  fallback: [],
  description: "Regular expressions that give a tag to the notes that they match.",
  expected: 'a list such as ["auth = oauth|jwt", "db = postgres"], with a valid regular expression after each =',
  parse(given) {
    const rules = given ? given.split(/[,\n]\s*(?=[\p{L}\p{N}_/-]+\s*=)/u) : [];
    try {
      const parsed = rules.flatMap((rule) => {
        const [, tag, source] = /^([\p{L}\p{N}_/-]+)\s*=\s*(.+)$/u.exec(rule.trim()) ?? [];
        return tag && source ? [{ tag: tag.normalize("NFC").toLowerCase(), pattern: new RegExp(source, "i") }] : [];
      });
      return parsed.length === rules.length ? parsed : undefined;
    } catch {
      return undefined;
    }
  },
};

/** `PROVIDER[:MODEL] [EFFORT]`. A model's name may hold more colons. */
export const ROUTE = /^([a-z][\w-]*)(?::([!-~]+))?(?: +([a-z]+))?$/;

export function route(fallback: string, description: string): Setting<string> {
  const expected = 'none, or PROVIDER[:MODEL] [EFFORT], such as "claude:haiku low"';
  return { fallback, description, expected, parse: (given) => (ROUTE.test(given) ? given : undefined) };
}

export function someOf<const Option extends string>(options: Option[], description: string): Setting<Option[]> {
  return {
    fallback: [],
    description,
    expected: `none, or some of ${options.join(", ")}, separated by commas`,
    parse(given) {
      const names = given.split(/[\s,]+/).filter((name) => name && name !== "none") as Option[];
      return names.every((name) => options.includes(name)) ? names : undefined;
    },
  };
}
