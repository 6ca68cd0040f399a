export interface Secret {
  kind: string;
  /** The text to remove. */
  value: string;
  /** Where it starts in the whole text. By default, at its last occurrence in the match. */
  start?: number;
}

/**
 * To stay linear, a pattern requires nothing after an unbounded repeat that could hold its own start: it takes the
 * whole run, and `judge` decides whether that is a secret.
 */
export interface SecretRule {
  pattern: RegExp;
  judge(match: RegExpExecArray): Secret | undefined;
}
