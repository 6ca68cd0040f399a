// How much a sentence sounds like a lasting instruction.
import { LEAD_IN } from "./chores.ts";

type Cue = [points: number, pattern: RegExp];

const cue = (points: number, ...sources: string[]): Cue => [points, new RegExp(sources.join("|"), "i")];
const words = (source: string): string => String.raw`\b(?:${source})\b`;
const opening = (source: string): string => String.raw`${LEAD_IN}(?:${source})\b`;

const DOES =
  "use|run|do|write|keep|put|add|make|ask|check|test|commit|push|merge|squash|rebase|prefer|follow|name|call|include|update|create|open|deploy|release|ship|support|allow|mock|log|store|pin|import|format|lint|document|reply|respond|answer|work|go|branch|edit|touch|tag|bump|wrap|prefix|start|read|verify|leave|stick|match|mention|explain|tell|show|give|be";
const CHORE_BEGUN = String.raw`(?:commit|push|merg|rebas|releas|publish|deploy|creat|open|add|writ|mak|chang|edit|touch|finish|runn?|test|fix|updat|submit|mark|refactor|work)\w*`;

const NOT_ORDERS = "worry|know|think|see|we|you|they|i|care|have|understand|get|bother|want|like|need|mind|remember";

/** "I told you to", "why do you keep": the rule was there before, and has been broken. */
const EXASPERATION = cue(
  3,
  words(
    "i(?:'ve| have)? (?:already |just )?(?:told you(?! (?:the|a|about)\\b)|asked you not to)|(?:i|we) (?:said|agreed) (?:not|no|never|in)",
  ),
  words(
    String.raw`how many times (?:do|have|must) i|why (?:do|are) you (?:keep|always)|you keep \w+ing|who (?:told|asked) you`,
  ),
  words(
    "i (?:did not|didn'?t|never) (?:say|ask|tell)|did(?:n'?t| not) (?:we|i) (?:say|agree|tell|have a (?:rule|hint|note))",
  ),
  opening(String.raw`(?:stop|quit) (?!\w*thing)\w+ing`),
);

/** The ways of telling someone what to do, strongest first. A sentence gets the points of the first that it has. */
const FORMS: Cue[] = [
  // Outright: "never force-push", "we always squash".
  cue(
    4,
    opening(
      String.raw`(?:always|never(?! mind)|(?:don'?t|do not) ever)\s+(?!(?:\w+(?:ed|[^s]s)|seen|been|got|ran|the|an?|true|false|null|empty)\b)[a-z-]+`,
    ),
    words(`(?:we|you) (?:(?:should|must|need to|have to|want to) (?:always|never)|never (?:${DOES}))`),
    words(
      `we always (?:${DOES}|want)|(?:our|my|the|house|team|general) (?:\\w+ )?(?:rule|convention|policy|directive|principle)(?: here)?(?: is|:)`,
    ),
    "^(?:new )?rule:",
  ),
  EXASPERATION,
  // A custom: "we only do squash merges", "every handler must log".
  cue(
    3,
    opening(`we (?:only|usually|normally|generally|typically|don'?t|do not|no longer) (?:${DOES})`),
    opening("we(?: (?:use|prefer|follow|squash|write|keep|name|deploy|release)|(?:'re| are) (?:not )?using)"),
    words(
      String.raw`(?:every|all|any|each|new) (?:(?!(?:the|we|you|there) )[\w-]+ ){1,3}(?:should|must|needs?|ha(?:ve|s) to|go(?:es)? (?:in|into|through|under))`,
    ),
  ),
  // A prohibition.
  cue(
    2.5,
    opening(
      String.raw`(?:don'?t|do not)(?! (?:${NOT_ORDERS})\b) \w+|avoid|no more|no (?!need|idea|problem)(?:[\w-]+ ){0,2}(?:[\w-]+s|logic|code) (?:in|on|for|please|ever)`,
    ),
    words("you (?:should(?:n'?t| not)|must(?:n'?t| not)|may not|are not allowed)|not allowed to|off[- ]limits"),
    words("(?:doesn'?t|does not) make sense to|(?:is|are)(?: not|n'?t) (?:allowed|acceptable)|forbidden|no-go"),
    words(
      "without (?:asking|my (?:ok|approval|permission))|(?:unless|only \\w+ (?:when|if)) i (?:ask|say|tell)|ask (?:me )?(?:first|before)",
    ),
    opening("let'?s not use|no [\\w.-]+ (?:[\\w-]+ )?in \\w+ please"),
  ),
  // A taste.
  cue(
    2,
    words(
      "i (?:really |much |generally |personally )?(?:prefer|hate|dislike|don'?t (?:like|want)|do not (?:like|want)|like (?:to|my|it when))",
    ),
    words(
      String.raw`should (?:always|never|only|still)|(?:we|you) should be \w+ing|you (?:have|need) to use|(?<!\b(?:the|these|those|my|your) (?:\w+ )?)\w+[^s]s (?:should|must|(?:are )?always)|\w+ must (?:always|never|only|not|be|have|use|go|pass)`,
    ),
    words(
      "we don'?t want|we want \\w+ to|source of truth|(?:files|tests|docs|types|helpers|scripts) (?:go|live|belong) (?:in|under|next)",
    ),
    opening(
      "only use|prefer|stick (?:to|with)|make sure (?:you|we)|(?:be|keep \\w+(?: \\w+)?) (?:more |less )?(?:brief|concise|terse|short|small)",
    ),
  ),
  // A standing order: "document every flag you add".
  cue(2, words(String.raw`(?:any|all|every)(?:thing)? (?:\w+ ){0,4}you (?:notice|find|touch|add|write|change|create)`)),
  // A choice of means.
  cue(
    1.5,
    opening("(?:use|follow|match)(?!-)|let'?s not|keep our|make sure to|no need (?:to|for)"),
    words("(?:write|add) (?:\\w+ ){0,2}tests? first"),
  ),
  // A wish, which is mostly about the task at hand.
  cue(
    1,
    words(
      "should(?:n'?t)?|must|needs? to|ha(?:ve|s) to|supposed to|we (?:also )?want|we don'?t need|i want|i'?d (?:like|prefer|rather)",
    ),
  ),
  cue(0.25, opening(`${DOES}|ensure|let|let's not`), `\\bwe (?:${DOES})\\b`),
];

/** An opening that asks for the rest to be kept. The rest must still be an instruction. */
const KEEP_THIS = new RegExp(
  opening("(?:remember|don'?t forget)(?: to| that)?|(?:keep|bear|have) in mind|for the record"),
  "i",
);
const KEEP_THIS_POINTS = 2.5;

/** What makes an instruction more or less likely to outlast the task. These add up. */
const SIGNS: Cue[] = [
  // It says that it lasts.
  cue(
    3,
    words("from now on|going forward|from here on|for (?:the )?future reference|as a rule|by convention"),
    opening("(?:in|for) (?:the )?future|next time|in general"),
    String.raw`\b(?:in (?:the )?future|next time|ever again)\W*$`,
  ),
  cue(2, words(String.raw`(?:claude|agents)\.md,? (?:that|to (?!make|reflect))`)),
  // It says when or where it holds.
  cue(
    2,
    words(
      String.raw`(?:before|after|when|whenever|(?:every|each|any) ?time) (?:(?:you|we) ${CHORE_BEGUN}|(?=\w+ing\b)${CHORE_BEGUN}|(?:every|each|any) \w+)`,
    ),
    words(
      "(?:wherever|whenever|where) (?:we can|you can|possible)|in (?:this|our) (?:repo\\w*|project|code ?base|team|company)|around here",
    ),
  ),
  cue(
    1,
    words(
      "every|always|never|ever|everything|anything|anywhere|everywhere|whenever|(?:in|for|to) (?:all|any|new)|(?:use|keep|follow) (?:our|the existing)|as \\w+ as possible",
    ),
  ),
  // It is about how work is done.
  cue(
    1,
    words(
      String.raw`commit\w*|push\w*|amend\w*|stash\w*|rebas\w+|squash\w*|prs?|pull requests?|branch(?:es)?|test\w*|mock\w*|lint\w*|ci|verify|(?:pre-?)?releas\w+|deploy\w*|change(?:log|set)s?|readmes?|docs|documentation|comments|docstrings?|dependenc\w+|migrations?|types|typing|logging|logger|patterns?|duplicat\w+|emojis?|imports|(?:re-?)?exports?|fallbacks|npm|pnpm|yarn|bun|pip|uv|poetry|docker|git|sudo|production|prod|dev server|variable names|file names|abbreviations|hard-?cod\w+|exceptions|secrets|tabs|semicolons|subagents?|worktrees?|generated|answers|replies|summaries`,
    ),
  ),
  cue(1.5, words(String.raw`spelling|english|naming|style|convention(?:s|al)?|tdd|idiomatic|backwards?[- ]compat\w*`)),
  // It gives a reason, or names what it rules out.
  cue(0.5, words("because|otherwise|too (?:slow|noisy|verbose|risky)|it (?:breaks|messes)|myself")),
  cue(1, words("instead of|rather than"), "(?:,|`) not ", "\\buse \\S+ not "),
  // It is for now.
  cue(
    -3,
    words(
      "for now|right now|this time|yet|today|tonight|for the moment|at the moment|for (?:this|that) (?:one|pr|task|change|branch|run)|in this (?:pr|branch|case|commit)|temporar\\w+|for the first",
    ),
  ),
  // It points at something in sight.
  cue(
    -1.5,
    words(
      "(?:this|these|those)(?! (?:repo\\w*|project|code ?base|team))|above|below|(?:in|over|from) there|the (?:other|first|second|last)|(?:the|that) one",
    ),
    // After a comma, a pronoun mostly stands for something earlier in the sentence.
    String.raw`^(?:\w+, )?[^,]*\b(?:${DOES}|fix|change|set|remove|delete|want|like|need) (?:it|that|them)\b`,
    String.raw`#\d|\b(?:lines?|option|step|task|item|pr|session|and) \d|https?://\S+/\S|\s@\S|\w/\w+\.\w|\w\(\)`,
  ),
  // It holds back one step of the present task.
  cue(
    -3,
    String.raw`\b(?:don'?t|do not) (?:\w+ )?(?:fix|change|implement|do|edit|code|modify|touch)(?: anything)?(?:,|\W*$| else)`,
  ),
  // It is about what the product does.
  cue(
    -1,
    words(
      "display\\w*|shows?|shown|showing|prints|printed|buttons?|pages?|modal|screen|view|click\\w*|render\\w*|return|users?(?!-)|fields?|columns?|the (?:function|method|command)|if",
    ),
  ),
  // It is unsure, or tells of something that happened.
  cue(
    -1,
    words(
      "maybe|perhaps|i wonder|wondering|i guess|i think|not sure|probably|might|could|would(?! (?:like|prefer|rather))|seems?|in theory",
    ),
  ),
  cue(-1, words("was|were|got|had|happened|failed|fails|currently|now(?! on)")),
];

/** An order with no "the" or "this" in it speaks of a kind of thing, and not of one at hand. */
const PARTICULAR = /\b(?:the|this|that|these|those|it|them|an?|his|her|their)\b|\d/i;
const GENERIC_POINTS = 1;
/** People interrupt an agent to correct it. */
const INTERRUPTION_POINTS = 1;
/** Those two signs count only for a form with this many points. */
const LEAST_POINTS_OF_ORDER = 1.5;

const QUESTION =
  /\?\W*$|^(?:q|question):|^(?:(?:and|but|so|also|ok|okay|hmm)\W+)*(?:why|what|how|where|who|is|are|does|did|(?:do|should|can|could|would) (?:we|you|i))\b/i;
/** A request that is only polite. */
const POLITE = /^(?:\w+,? )?(?:can|could|would) (?:you|we) (?:please )?(?:always|never|stop|use our)\b/i;
const QUESTION_POINTS = -3;
/** Words in quotation marks are wording for the product, or someone else's. */
const QUOTED = /"[^"]*"|“[^”]*”|^[^"]*"$/g;

/** 0 for a sentence that tells nobody to do anything. */
export function pointsOf(sentence: string, isInterruption: boolean): number {
  const whole = sentence.replace(QUOTED, '""');
  const said = whole.replace(KEEP_THIS, ", ");
  const form = FORMS.find(([, pattern]) => pattern.test(said));
  if (!form) return 0;
  const signs = SIGNS.reduce((sum, [points, pattern]) => sum + (pattern.test(said) ? points : 0), 0);
  const isAsking = QUESTION.test(whole) && form !== EXASPERATION && !POLITE.test(whole);
  const isOrder = form[0] >= LEAST_POINTS_OF_ORDER;
  const isGeneric = isOrder && !PARTICULAR.test(said.replace(/\bit'?s\b/gi, ""));
  return (
    form[0] +
    signs +
    (isGeneric ? GENERIC_POINTS : 0) +
    (isOrder && isInterruption ? INTERRUPTION_POINTS : 0) +
    (said === whole ? 0 : KEEP_THIS_POINTS) +
    (isAsking ? QUESTION_POINTS : 0)
  );
}
