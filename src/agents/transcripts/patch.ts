const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a patch for an `apply_patch` tool changes. */
export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(PATCHED_FILE), ([, path = ""]) => path);
}
