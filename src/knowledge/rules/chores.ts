// The recurring chores that rules govern. Hooks import this file, so it stays light.

/** What may stand between the start of a clause and its verb. */
export const LEAD_IN = String.raw`(?:^|[,;:.!?]\s|[(\n]|\s[-–—+&]+\s|\b(?:and|then|but|so)\b)\s*(?:(?:ok(?:ay)?|yes|yeah|yep|no|nope|oh|hey|great|now|also|and|just|please|pls|first|finally|actually|from now on|going forward|next time|go ahead and|let'?s|time to|(?:can|could|will|would) (?:you|we)|(?:i|we)(?: need| want| have|'d like)(?: you)? to)[,\s]+)*`;
const MAKE = "(?:add|write|create|make|open|raise|file|log|draft|generate|update|prepare|cut|do|put up|submit|start)";
/** A verb of making, and up to four words before its object. */
const MAKES = String.raw`${MAKE}\s+(?:\S+\s+){0,4}?`;
const PULL_REQUEST = "(?:prs?|mrs?|(?:pull|merge)[- ]requests?)";
const RUN = String.raw`(?:re-?)?run\s+(?:\S+\s+){0,3}?`;
const RUNNER = String.raw`(?:npm|pnpm|yarn|bun|cargo|go|make|mise|just|uv|poetry|dotnet|gradle|mvn)\s+(?:run\s+)?`;

/** For each chore: how a prompt or a command asks for it, and how a rule names it. */
const CHORES = {
  commit: [`(?:git )?(?:commit|amend)|${MAKES}commits?|check (?:it|this) in`, "commit(?:s|ting)?|amend\\w*|stash\\w*"],
  push: ["(?:git |force[- ])?push", "push(?:es|ing)?"],
  "pull request": [
    `(?:${MAKES}|(?:ship|send|turn)\\s+(?:\\S+\\s+){0,5}?)${PULL_REQUEST}|ship (?:it|this)|gh pr create|pr (?:it|this)`,
    `${PULL_REQUEST}(?! (?:review )?(?:comments?|feedback))`,
  ],
  review: [
    String.raw`(?:address|answer|reply|respond|resolve|handle|check|look at|go through|fix|review)\s+(?:\S+\s+){0,4}?(?:(?:pr|review\w*) (?:comments?|feedback)|comments? (?:on|from|in) (?:\S+ )?${PULL_REQUEST})`,
    "(?:pr|review) (?:comments?|feedback)|(?:reply|respond)\\w* .{0,30}comments?|reviewers?",
  ],
  merge: [
    String.raw`(?:git )?(?:merge|rebase|squash)|gh pr merge|(?:fix|resolve)\s+(?:\S+\s+){0,3}?conflicts?`,
    "merg(?:e|es|ing)|rebas\\w+|squash\\w*",
  ],
  branch: [`${MAKES}branch|branch off|git (?:checkout -b|switch -c)`, "branch(?:es|ing)?"],
  "running tests": [
    `${RUN}(?:tests?|suite|specs|e2e)|test (?:it|this|everything)|${RUNNER}test|pytest|jest|vitest|rspec`,
    "run\\w* .{0,40}(?:tests?|suite|specs|e2e)|(?:tests?|suite|testing) .{0,40}run|to test|pytest|jest|vitest|rspec",
  ],
  "writing tests": [`${MAKES}(?:tests?|specs|test coverage)`, "(?<!run.{0,30})(?:tests?|tdd|mocks?)(?!.{0,40}\\brun)"],
  lint: [`${RUN}(?:lint\\w*|formatter)|lint|fix (?:the )?lint\\w*|${RUNNER}(?:lint|fmt)`, "lint\\w*|formatter|fmt"],
  release: [
    `release|publish|${RUNNER}(?:publish|release)|${MAKES}(?:release|changeset)|bump (?:\\S+ ){0,2}version`,
    "(?:pre-?)?releas\\w+|publish\\w*|changesets?|semver|version bumps?",
  ],
  deploy: [`(?:re)?deploy|roll out|${MAKES}deploy(?:ment)?|${RUNNER}deploy`, "deploy\\w*"],
  docs: [`document|${MAKES}(?:readme|docs|documentation)`, "readmes?|docs|documentation"],
  dependency: [
    `install|${RUNNER}(?:add|install)|pip install|(?:add|upgrade|update|bump)\\s+(?:\\S+\\s+){0,3}?(?:dependenc(?:y|ies)|deps?|library)`,
    "dependenc(?:y|ies)|deps|install\\w*|package manager|lockfile",
  ],
  migration: [`migrate|(?:${MAKES}|${RUN})migrations?`, "migrations?"],
  issue: [`${MAKES}(?:issue|ticket)s?|gh issue create`, "tickets?|(?:linear|jira|github|gitlab) issues?|issue tracker"],
} as const;

export type Chore = keyof typeof CHORES;

const NAMES = Object.keys(CHORES) as Chore[];

/** Gives a test of a text against a chore's pattern, which is compiled when first needed. */
function tester(sourceOf: (chore: Chore) => string): (chore: Chore, text: string) => boolean {
  const patterns: Partial<Record<Chore, RegExp>> = {};
  return (chore, text) => {
    patterns[chore] ??= new RegExp(sourceOf(chore), "i");
    return patterns[chore].test(text);
  };
}

const hasVerb = tester((chore) => `(?:${CHORES[chore][0]})\\b`);
const asksFor = tester((chore) => `${LEAD_IN}(?:${CHORES[chore][0]})\\b`);
const names = tester((chore) => `\\b(?:${CHORES[chore][1]})\\b`);

/** The chores that a prompt or a shell command asks for. One that it only mentions does not count. */
export function choresAskedBy(request: string): Chore[] {
  // The lead-in is by far the slower part, so the verb is looked for first.
  return NAMES.filter((chore) => hasVerb(chore, request) && asksFor(chore, request));
}

export function choresNamedBy(rule: string, among: Chore[]): Chore[] {
  return among.filter((chore) => names(chore, rule));
}
