import type { Setting } from "./kinds.ts";

export interface TagPattern {
  tag: string;
  pattern: RegExp;
}

const tagPatterns: Setting<TagPattern[]> = {
  fallback: [],
  description: "Regular expressions that give a tag to the notes that they match.",
  expected: 'a list such as ["auth = oauth|jwt", "db = postgres"], with a valid regular expression after each =',
  parse(given) {
    const rules = given ? given.split(/[,\n]\s*(?=[\p{L}\p{N}_/-]+\s*=)/u) : [];
    try {
      const parsed = rules.flatMap((rule) => {
        const [, tag, source] = /^([\p{L}\p{N}_/-]+)\s*=\s*(.+)$/u.exec(rule.trim()) ?? [];
        return tag && source ? [{ tag: tag.normalize("NFC").toLowerCase(), pattern: new RegExp(source, "i") }] : [];
      });
      return parsed.length === rules.length ? parsed : undefined;
    } catch {
      return undefined;
    }
  },
};

export const GRAPH_SETTINGS = { tag_patterns: tagPatterns };
