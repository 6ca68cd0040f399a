/** A failure that the user can act on. Its message names the cause and the next step. Exit status 1. */
export class UserError extends Error {}

/** The call itself was wrong: an unknown flag, a missing argument, a value of the wrong type. Exit status 2. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT` or `SQLITE_BUSY`. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
