// A failed command and what followed it, as the text of a message.

export const FAILURE_SPEAKER = "failure";

/** A file that was edited, or another command that succeeded. */
export interface Step {
  did: "edited" | "ran";
  what: string;
}

export interface Failure {
  command: string;
  /** The telling lines of its output. */
  error: string[];
  steps: Step[];
  /**
   * The same command, or a variant, once it got past the error. Nothing is added after that. `cleared`: it went on to
   * fail for the code's own faults.
   */
  end?: { how: "passed" | "cleared"; command: string };
}

export function failureText({ command, error, steps, end }: Failure): string {
  return [
    `$ ${command}`,
    ...error.map((line) => `> ${line}`),
    ...steps.map(({ did, what }) => `${did} ${what}`),
    ...(end ? [`${end.how} ${end.command}`] : []),
  ].join("\n");
}

export function parseFailure(text: string): Failure {
  const failure: Failure = { command: "", error: [], steps: [] };
  for (const [, label, what = ""] of text.matchAll(/^(\S+) (.*)/gm)) {
    if (label === "$") failure.command = what;
    else if (label === ">") failure.error.push(what);
    else if (label === "passed" || label === "cleared") failure.end = { how: label, command: what };
    else if (label === "edited" || label === "ran") failure.steps.push({ did: label, what });
  }
  return failure;
}
