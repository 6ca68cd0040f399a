// Every prompt's hook imports this file, so it stays light.
import { ownSentences } from "./own-words.ts";

const REBUKE =
  /\b(?:i(?:'ve| have)? (?:already |just )?(?:told you|asked you not to)|how many times (?:do|have|must) i|why (?:do|are) you (?:keep|always)|you keep \w+ing|who (?:told|asked) you to|i (?:did not|didn'?t|never) (?:ask|tell) you to|(?:never|don'?t ever) do (?:that|this)|(?:don'?t|do not) do (?:that|this|it) again|stop doing (?:that|this))\b/i;

/** Whether a prompt scolds the agent for breaking a rule, which it may well not state. */
export function isRebuke(prompt: string): boolean {
  return REBUKE.test(prompt) && ownSentences(prompt).some((sentences) => REBUKE.test(sentences.join(" ")));
}
