// Plain data rather than zod: hooks read the settings too, and have milliseconds to live.
interface Setting<Value> {
  fallback: Value;
  description: string;
  expected: string;
  parse(given: string): Value | undefined;
}

function text(fallback: string, description: string): Setting<string> {
  return { fallback, description, expected: "some text", parse: (given) => given || undefined };
}

function choice<const Option extends string>(options: [Option, ...Option[]], description: string): Setting<Option> {
  return {
    fallback: options[0],
    description,
    expected: `one of ${options.join(", ")}`,
    parse: (given) => options.find((option) => option === given),
  };
}

function amount(fallback: number, [least, most]: [number, number], description: string): Setting<number> {
  return {
    fallback,
    description,
    expected: `a number from ${least} to ${most}`,
    parse: (given) => (given && Number(given) >= least && Number(given) <= most ? Number(given) : undefined),
  };
}

function toggle(fallback: boolean, description: string): Setting<boolean> {
  const parse = (given: string): boolean | undefined =>
    /^(true|1|on|yes)$/i.test(given) ? true : /^(false|0|off|no)$/i.test(given) ? false : undefined;
  return { fallback, description, expected: "true or false", parse };
}

/** Each key is read from `config.toml` and overridden by `MOORLINE_<KEY>`. */
export const SETTINGS = {
  mode: choice(
    ["trusted", "read-only", "restricted"],
    "`read-only` hides and refuses writes; `restricted` also withholds stored text.",
  ),
  model: text("all-MiniLM-L6-v2", "The embedding model. Changing it re-embeds everything in the background."),
  models: text("models", "The folder that holds models, relative to the home."),
  hub: text("https://huggingface.co", "Where `setup` downloads models from."),
  runtime: choice(["auto", "native", "wasm"], "The inference runtime. `auto` is native when it loads, else WASM."),
  threads: amount(1, [1, 64], "Threads for native inference."),
  idle_seconds: amount(600, [0, 604_800], "How long the worker stays after its last query or job."),
  disable: toggle(false, "Hooks neither record nor inject anything."),
  brief_tokens: amount(800, [0, 2000], "The budget of the brief that a conversation starts with. 0 turns it off."),
  prompt_budget_ms: amount(150, [20, 10_000], "The time that the prompt hook may take."),
  prompt_excerpts: amount(3, [0, 10], "How many excerpts a prompt may bring. 0 turns them off."),
  prompt_excerpt_chars: amount(240, [40, 800], "The length of each excerpt."),
  prompt_threshold: amount(0.5, [0, 1], "How relevant an entry must be for a prompt to bring it. Higher brings less."),
  auto_index: choice(
    ["git", "always", "never"],
    "Where hooks index the working tree: in repositories, anywhere, or not.",
  ),
  check_max_contradicted: amount(0, [0, 1e9], "`check` fails when more notes than this are contradicted."),
  check_max_stale: amount(10, [0, 1e9], "`check` fails when more notes than this are stale."),
};

export type SettingKey = keyof typeof SETTINGS;
export type SettingValues = { [Key in SettingKey]: (typeof SETTINGS)[Key]["fallback"] };
