// Credentials in a column, whose name is in a header some way before them.
import { kindUnder, meaningOf } from "./names.ts";
import { literalAt, secretOf, type Value } from "./read-value.ts";
import { endOf, LINE_PREFIX, lineBefore, type Secret, type SecretRule } from "./rule.ts";
import { type Evidence, isPassword } from "./values.ts";

const LONGEST_ROW = 2000;
const LONGEST_HEADER = 300;
const PREFIX = new RegExp(`^${LINE_PREFIX}`);
const COLUMN_NAME = /^(?:[A-Za-z][\w .()/-]{0,40})?$/;
const RULED_LINE = /^[\s|:+=-]+$/;

/** Splits at the delimiters outside quotes, and takes the quotes and spaces off each cell. */
function cellsOf(row: string, offset: number, delimiter: string): Value[] {
  const cells: Value[] = [];
  let quote = "";
  for (let start = 0, index = 0; index <= row.length; index++) {
    const character = row.charAt(index);
    if (quote && character) quote = character === quote ? "" : quote;
    else if (/["'`]/.test(character) && !row.slice(start, index).trim()) quote = character;
    else if (character === delimiter || !character) {
      const written = row.slice(start, index);
      const text = written.trim().replace(/^["'`]|["'`]$/g, "");
      cells.push(literalAt(offset + start + written.indexOf(text), text));
      start = index + 1;
    }
  }
  return cells;
}

function secretsInRow(names: string[], cells: Value[], evidence: Evidence, text: string): Secret[] {
  return cells.flatMap((cell, column) => {
    const name = names[column] ?? "";
    const meaning = meaningOf(name);
    const kind = meaning && kindUnder(name, meaning, cell, evidence);
    return kind ? secretOf(kind, cell, text) : [];
  });
}

/** The line from `start` on, cut to `longest` characters. */
function lineAt(text: string, start: number, longest: number): string {
  return text.slice(start, start + longest).split("\n", 1)[0] ?? "";
}

/** A table ends after so many rows without a secret. Otherwise each line could start one that runs to the end. */
const MAX_EMPTY_ROWS = 4;

/** CSV, TSV, Markdown and the output of SQL clients. */
const delimited: SecretRule = {
  hints: ["pass", "pwd", "secret", "token", "apikey", "api key", "api_key", "accesskey", "access key", "access_key"],
  pattern: /(?:pass(?:w(?:or)?d)?|pwd|secret|token|(?:access|api|secret)[ _]?key)"? {0,30}(?:[,;|\t]|\r?\n)/gi,
  judge({ index, input }) {
    const start = index - lineBefore(input, index).length;
    const line = lineAt(input, start, LONGEST_HEADER);
    const header = line.replace(PREFIX, "");
    const delimiter = /[,;|\t]/.exec(header)?.[0];
    // Lists in code have a space after each comma.
    if (!delimiter || /[,;](?: |\r?$)|^\t/.test(header) || line.length === LONGEST_HEADER) return undefined;
    const names = cellsOf(header, 0, delimiter).map(({ text }) => text);
    if (!names.slice(1).every((name) => COLUMN_NAME.test(name))) return undefined;

    const secrets: Secret[] = [];
    for (let at = start + line.length + 1, empty = 0; at < input.length && empty < MAX_EMPTY_ROWS; ) {
      const written = lineAt(input, at, LONGEST_ROW);
      const row = header === line ? written : written.replace(PREFIX, "");
      const cells = cellsOf(row, at + written.length - row.length, delimiter);
      if (cells.length !== names.length && !RULED_LINE.test(row)) break;
      const found = secretsInRow(names, cells, delimiter === "|" ? "possible" : "likely", input);
      secrets.push(...found);
      empty = found.length > 0 ? 0 : empty + 1;
      at += written.length + 1;
    }
    return secrets;
  },
};

const TUPLE = /[\s,]{0,40}\(((?:'[^'\n]{0,300}'|\([^()\n]{0,100}\)|[^'()]){1,400})\)/y;

const insertedRows: SecretRule = {
  hints: ["insert into"],
  pattern: /insert into \S{1,80} ?\(([^()]{1,400})\)\s{1,40}values/gi,
  judge(match) {
    const { 1: columns = "", input } = match;
    const names = cellsOf(columns, 0, ",").map(({ text }) => text);
    if (!names.some(meaningOf)) return undefined;
    const secrets: Secret[] = [];
    TUPLE.lastIndex = endOf(match);
    for (let tuple = TUPLE.exec(input); tuple; tuple = TUPLE.exec(input)) {
      const [, row = ""] = tuple;
      const cells = cellsOf(row, endOf(tuple) - row.length - 1, ",");
      const found = cells.length === names.length ? secretsInRow(names, cells, "likely", input) : [];
      secrets.push(...found.filter(({ start }) => /["']/.test(input.charAt(start - 1))));
    }
    return secrets;
  },
};

/** Columns lined up with spaces, as command-line tools print them. */
const aligned: SecretRule = {
  hints: ["password"],
  pattern: /(?:PASSWORD|Password)(?= {2}|\r?\n)/g,
  judge({ index, input }) {
    const before = lineBefore(input, index);
    if (!/\w {2,}$/.test(before)) return undefined;
    const secrets: Secret[] = [];
    let at = index + lineAt(input, index, LONGEST_HEADER).length + 1;
    for (let empty = 0; at < input.length && empty < 2; ) {
      const row = lineAt(input, at, LONGEST_ROW);
      const [, text = ""] = /^ (\S+)(?: {2}|\s*$)/.exec(row.slice(before.length - 1)) ?? [];
      const isSecret = isPassword({ text, quoted: false }, "possible");
      if (isSecret) secrets.push(secretOf("password", literalAt(at + before.length, text), input));
      empty = isSecret ? 0 : empty + 1;
      at += row.length + 1;
    }
    return secrets;
  },
};

export const TABLE_RULES: SecretRule[] = [delimited, aligned, insertedRows];
