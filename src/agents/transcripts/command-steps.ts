// A rough reading of a shell command: which programs it runs, and whether they only look at things.

const HERE_DOCUMENT = /(<<-? ?["']?(\w+)["']?[^\n]*)\n[\s\S]*?(?:\n\s*\2(?=\n|$)|$)/g;
const QUOTED = /"(?:\\[\s\S]|[^"\\])*(?:"|$)|'[^']*(?:'|$)/g;
const TOKEN = /(?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|\\[\s\S]|[<>]&|&>|[^\s;&|()])+|\|\||[;&|\n]/g;
const REDIRECTION = /^[\d&]?[<>]/;
const KEYWORD = /^(?:[!{}]|if|then|else|fi|do|done|while|time)$/;
/** A longer string is a message or a script, which would crowd out the rest of the command. */
const LONGEST_STRING = 60;

const LOOKUP =
  /^(?:cd|pwd|ls|tree|cat|bat|head|tail|nl|wc|[ef]?grep|rg|ag|find|fd|which|type|file|stat|du|df|diff|jq|awk|sort|echo|printf|test|\[\[?|true|sleep|for|ps|pgrep|lsof|date|printenv|sed(?! -i)|command -v|git(?: -C \S+)? (?:status|diff|log|show|blame|grep|branch|remote|ls-\w+|rev-\w+|cat-file|check-ignore|stash list)|(?:gh|glab) \w+ (?:view|list|diff|status)|(?:docker|kubectl) (?:ps|logs|get|describe))(?: |$)/;

/** The command without its here-documents and long strings. */
export function withoutProse(command: string): string {
  return command
    .replace(HERE_DOCUMENT, "$1")
    .replace(QUOTED, (text) => (text.length > LONGEST_STRING || /\n|<</.test(text) ? '"…"' : text));
}

/** The words of each program that the command starts. Redirections and what its output is piped to are left out. */
export function stepsOf(command: string): string[][] {
  const steps: string[][] = [[]];
  let isPiped = false;
  for (const [token] of withoutProse(command)
    .replace(/^\s*#.*/gm, "")
    .matchAll(TOKEN)) {
    const step = steps.at(-1) ?? [];
    if (/^[;&|\n]+$/.test(token)) {
      isPiped = token === "|";
      steps.push([]);
    } else if (!isPiped && !REDIRECTION.test(token) && (step.length > 0 || !KEYWORD.test(token))) step.push(token);
  }
  return steps.filter((step) => step.length > 0);
}

export function isLookup(step: string[]): boolean {
  return LOOKUP.test(step.join(" "));
}

/** Whether the command changes and checks nothing. Its output is then about other things than itself. */
export function onlyLooks(command: string): boolean {
  return stepsOf(command).every(isLookup);
}
