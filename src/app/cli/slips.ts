// Works out what a mistyped command line meant. The answer is only named, and never run.
import { editDistance } from "../../base/spelling.ts";
import type { Command } from "./command.ts";
import { TOPICS } from "./topics.ts";
import { groupOf } from "./tree.ts";

/** For a command's word, what other programs call it. */
const OTHER_WORDS: Record<string, string> = {
  list: "ls all show entries memories",
  forget: "rm del delete remove archive purge",
  remember: "add new save note create store",
  search: "find grep query recall lookup",
  get: "show cat read",
  show: "get cat read view",
  revise: "edit change",
  setup: "init install start hooks",
  view: "ui web open dashboard",
  status: "info",
  report: "stats cost tokens",
  upgrade: "update",
  sessions: "log chats transcripts",
  config: "configure",
  unset: "rm delete remove reset",
  "list --tag learnt": "rules learnt learned",
  "list --fixes": "fixes",
};
/** For a flag, what other programs call it. */
const OTHER_FLAGS: Record<string, string> = {
  limit: "n max top count",
  yes: "f force",
  kind: "k type",
  tag: "t label",
  global: "g",
  project: "p C cwd",
  explain: "v verbose",
  json: "format output",
  version: "V",
};
const MOST_NAMED = 3;

/** The nearest of the words to one that is none of them, if it is near enough to be a slip. */
export function nearestWords(given: string, words: string[], otherWords = OTHER_WORDS): string[] {
  const typed = given.toLowerCase();
  const known = [...new Set(words)];
  const renamed = known.filter((word) => otherWords[word]?.split(" ").includes(given));
  if (renamed.length > 0) return renamed;
  const allowed = typed.length > 5 ? 2 : typed.length > 1 ? 1 : 0;
  const distanceTo = (word: string): number => {
    const isStart = typed.length > 2 && word.startsWith(typed);
    return Math.abs(word.length - typed.length) > allowed && !isStart
      ? Infinity
      : Math.min(editDistance(typed, word), isStart ? allowed : Infinity);
  };
  const least = Math.min(allowed, ...known.map(distanceTo));
  return known.filter((word) => distanceTo(word) === least).slice(0, MOST_NAMED);
}

export function nearestFlags(given: string, flags: string[]): string[] {
  return nearestWords(given.replace(/^-+/, "").replaceAll("_", "-"), flags, OTHER_FLAGS).map((flag) => `--${flag}`);
}

/** What a line whose first word is no command may have meant, as command lines without `moorline`. */
export function meantByFirst([first = "", second = ""]: string[], commands: Command[]): string[] {
  if (first === "--all") return ["--help --all"];
  if (first.startsWith("-")) return nearestFlags(first, ["help", "version"]);
  if (Object.hasOwn(TOPICS, first)) {
    return [...nearestWords(first, commands.map(groupOf)).filter((word) => first.startsWith(word)), `help ${first}`];
  }
  const names = commands.map(({ name }) => name);
  const withinGroups = names.filter((name) => name.endsWith(` ${first}`) || name.replace(" ", "-") === first);
  const lines = Object.keys(OTHER_WORDS).filter((line) => line.includes(" "));
  const near = nearestWords(first, [...commands.map(groupOf), ...lines, "help"]);
  const whole = near.map((word) => (names.includes(`${word} ${second}`) ? `${word} ${second}` : word));
  const isRenamed = near.some((word) => OTHER_WORDS[word]?.split(" ").includes(first));
  if (withinGroups.length > 0 && !isRenamed) return withinGroups.slice(0, MOST_NAMED);
  return whole.length > 0 ? whole : nearestWords(first, Object.keys(TOPICS)).map((topic) => `help ${topic}`);
}

/** What `group word` may have meant, where the group has no command of that name. */
export function meantBySecond(group: string, word: string, commands: Command[]): string[] {
  const members = commands.filter((command) => groupOf(command) === group);
  const seconds = members.flatMap(({ name }) => name.split(" ")[1] ?? []);
  const near = nearestWords(word, seconds).map((second) => `${group} ${second}`);
  if (near.length > 0) return near;
  const own = members.find(({ name }) => name === group);
  if (own?.positionals?.length) return [];
  // `sessions list` and `list sessions` both mean `sessions`.
  if (own && nearestWords(word, ["list", "show"]).length > 0) return [group];
  const other = commands.find(({ name }) =>
    [word, `${word} ${group}`, `${word.replace(/s$/, "")} ${group}`].includes(name),
  );
  return group === "list" && other ? [other.name] : [];
}

export function didYouMean(choices: string[]): string {
  return `Did you mean ${choices.map((choice) => `\`${choice}\``).join(" or ")}?`;
}
