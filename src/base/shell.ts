/** One argument of a shell command, quoted only if it needs to be. In fish a backslash escapes even within quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
