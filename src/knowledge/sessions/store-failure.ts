import { codeOf, UserError } from "../../base/errors.ts";
import { isDiskFull } from "../../store/db/errors.ts";

/** Whether the store itself is at fault, so that skipping the file in hand would only fail on the next. */
export function isStoreFailure(error: unknown): boolean {
  if (isDiskFull(error)) return true;
  const code = codeOf(error instanceof UserError ? error.cause : error);
  // The store's refusals to write, for a newer schema or a read-only home, have no cause.
  return code ? /^SQLITE_(?!CONSTRAINT|MISMATCH)/.test(code) : error instanceof UserError;
}
