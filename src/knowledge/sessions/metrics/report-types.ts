// What `report --json` prints, and the dashboard charts. Times are ISO strings, and money is US dollars.

export const OUTCOMES = ["merged", "failed", "abandoned"] as const;
export const PHASES = ["planning", "impl", "review", "rework"] as const;
export type TaskOutcome = (typeof OUTCOMES)[number];
export type Phase = (typeof PHASES)[number];

/** The kinds that prices.toml has rates for. Here `cache_write` does not include `cache_write_hour`. */
export type TokenKind = "input" | "output" | "cache_read" | "cache_write" | "cache_write_hour";

/** Tokens that a cost leaves out, because their model has no rate for their kind. */
export interface Unpriced {
  model: string;
  kind: TokenKind;
  tokens: number;
}

/** Tokens as the provider counted them. The four kinds do not overlap, and `tokens` is their sum. */
export interface Spend {
  responses: number;
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
  tokens: number;
  /** The cost of the tokens that have a price. Null when none has. */
  cost: number | null;
  unpriced_tokens: number;
  /** What `unpriced_tokens` is made of, the largest part first. */
  unpriced: Unpriced[];
}

export interface TaskSpend extends Spend {
  /** Null for work with neither a tag nor a branch. */
  task: string | null;
  project: string | null;
  outcome: TaskOutcome | null;
  /** `paused` means that every response came during a pause, and that no tool of ours was called. */
  memory: "on" | "paused" | "mixed";
  /** True if the size cap has dropped the task's oldest responses. The headline then leaves the task out. */
  partial: boolean;
  first_at: string;
  last_at: string;
  phases: (Spend & { phase: Phase | null })[];
  /** The estimated tokens that Moorline added to the task's context. They are already part of `tokens`. */
  estimated_tokens: number;
}

/** The rounds of one collaboration. Its tokens are those of the task of that name. */
export interface CollaborationTally {
  task: string;
  mode: string;
  phase: string;
  plan_reviews: number;
  code_reviews: number;
  /** The commits that the reviews of the code added. */
  fix_commits: number;
  failures: number;
  handoffs: number;
}

/** The tokens that it took to finish a task, over merged tasks. */
export interface Headline {
  tasks: number;
  /** True if there are too few tasks to conclude anything. */
  thin: boolean;
  median_tokens: number | null;
  mean_tokens: number | null;
  /** Null unless every token has a price. */
  median_cost: number | null;
}

export interface Day extends Spend {
  /** YYYY-MM-DD, in local time. */
  day: string;
  estimated_tokens: number;
}

/** One MCP tool, or one hook event. */
export interface CallSummary {
  door: "tool" | "hook";
  name: string;
  calls: number;
  failed: number;
  estimated_tokens: number;
  median_ms: number;
  p95_ms: number;
}

export interface NoteUse {
  id: string;
  kind: string;
  /** The start of the note, on one line. Empty in restricted mode. */
  text: string;
  /** How often a hook or a tool gave it to an agent. */
  uses: number;
}

export interface Report {
  /** Null for every project, or for a folder in which nothing is stored. */
  project: string | null;
  all_projects: boolean;
  task: string | null;
  since: string | null;
  /** Whether new work is being counted. */
  recording: boolean;
  measured: Spend & { conversations: number };
  models: (Spend & { model: string; client: string })[];
  prices: { date: string; overridden: string[]; unpriced_models: string[] };
  /** The agents' own running totals, which also cover calls that their transcripts do not list. */
  reported: { cost: number; tokens: number } | null;
  headline: Headline & { memory_on: Headline; memory_paused: Headline };
  /** The tasks worked on in the period, the latest first, each with its whole spend. */
  tasks: TaskSpend[];
  collaborations: CollaborationTally[];
  /** Every day from the first with activity to the last, for up to a year. */
  daily: Day[];
  /** What Moorline itself put into context. */
  estimated: { tokens: number; calls: CallSummary[] };
  maps: { fresh: number; stale: number; missing: number };
  /** A conversation's peak is its largest response. A share needs a known window. */
  occupancy: {
    median_peak_tokens: number | null;
    peak_tokens: number | null;
    peak_share: number | null;
    compactions: number;
  };
  notes: { total: number; used: number; most_used: NoteUse[]; never_used: NoteUse[] };
  rereads: { path: string; project: string | null; reads: number; conversations: number }[];
}
