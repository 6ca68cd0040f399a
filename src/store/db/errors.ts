import { codeOf, messageOf, UserError } from "../../base/errors.ts";

export function readOnlyError(path: string): UserError {
  return new UserError(
    `${path} cannot be written from here, so nothing was changed. ` +
      "In an agent's sandbox, use Moorline's MCP tool instead; otherwise check the folder's permissions.",
  );
}

export function damagedError(path: string, why: string, cause?: unknown): UserError {
  return new UserError(`${path} is damaged (${why}). Keep the file, and run \`moorline repair\`.`, { cause });
}

/**
 * Whether the cause is temporary (the disk, memory, permissions or a lock), and not a damaged store or a faulty job.
 */
export function isTransient(error: unknown): boolean {
  const code = codeOf(error instanceof UserError ? error.cause : error);
  return /^SQLITE_(FULL|IOERR|CANTOPEN|BUSY|READONLY|NOMEM|PERM)|^(ENOSPC|EDQUOT)/.test(code);
}

/** Some file systems, and any quota, make a full disk look to SQLite like a failure to write. */
export function isDiskFull(error: unknown): boolean {
  const code = codeOf(error instanceof UserError ? error.cause : error);
  return /^SQLITE_(FULL|IOERR_(WRITE|FSYNC|SHMSIZE))|^(ENOSPC|EDQUOT)/.test(code);
}

/** Turns SQLite's and the system's errors into ones that name the next step. Others come back unchanged. */
export function explainStoreError(error: unknown, path: string): unknown {
  const code = codeOf(error);
  const explained = (message: string): UserError => new UserError(message, { cause: error });
  if (/^SQLITE_READONLY|^EROFS/.test(code)) return readOnlyError(path);
  if (/^SQLITE_FULL|^ENOSPC|^EDQUOT/.test(code)) {
    return explained(`The disk that holds ${path} is full, so the change was not saved. Free some space and retry.`);
  }
  if (code.startsWith("SQLITE_BUSY")) {
    return explained(`Another process is keeping ${path} locked, so nothing was changed. Retry once it ends.`);
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return damagedError(path, messageOf(error), error);
  }
  // Corruption can rename a table or a column and still leave the schema valid.
  if (/^(no such (column|table):|table \w+ has no column named) /.test(messageOf(error))) {
    return explained(`${path} may be damaged (${messageOf(error)}). Keep the file, and run \`moorline repair\`.`);
  }
  if (/^SQLITE_(CANTOPEN|IOERR)/.test(code)) {
    return explained(`${path} cannot be used (${messageOf(error)}). Check the disk's space and the permissions.`);
  }
  return error;
}
