// The scripts, targets and tasks that a project defines for its runners. Their files are read, and never run.
import { ancestorsOf, linesOf, tokensOf } from "../lookup/source-lines.ts";

export interface Task {
  name: string;
  /** What it runs, by which it is recognised under another name. */
  body: string;
}

interface Runner {
  /** Matches a command line, and captures the task's name. */
  call: RegExp;
  file: RegExp;
  /** Nothing if the file does not parse. */
  read(text: string, path: string): Task[] | undefined;
}

const RAKE_NAMESPACE = /^namespace[ (]+["':](\w+)/;
const OPTIONS = String.raw`(?: (?:(?:-[CFf]|--(?:filter|cwd|dir|prefix|workspace)) \S+|-\S+))*`;
const call = (command: string): RegExp =>
  new RegExp(String.raw`(?:^|[\s(])(?:${command})${OPTIONS} ([A-Za-z][\w:./-]*)(?<![:.])`, "g");

export const RUNNERS = {
  npm: {
    call: call(
      `(?:npm|pnpm|yarn|bun|turbo)(?! (?:install|link|pack|publish|audit)(?![\\w:-]))${OPTIONS}(?: run(?:-script)?)?`,
    ),
    file: /(?:^|\/)package\.json$/,
    read: (text) => tableIn(text, "scripts"),
  },
  composer: {
    call: call("composer(?: run(?:-script)?)?"),
    file: /(?:^|\/)composer\.json$/,
    read: (text) => tableIn(text, "scripts"),
  },
  deno: { call: call("deno task"), file: /(?:^|\/)deno\.jsonc?$/, read: (text) => tableIn(text, "tasks") },
  make: {
    call: call("make"),
    file: /(?:^|\/)(?:GNU)?[Mm]akefile[^/]*$|\.mk$/,
    read: headed(/^([\w./-]+(?: [\w./-]+)*) *:(?!=)/),
  },
  just: {
    call: call("just"),
    file: /(?:^|\/)\.?[Jj]ustfile$|\.just$/,
    read: headed(/^(?:alias |@)?([\w-]+)[^:]*:(?!=)|^alias ([\w-]+)/),
  },
  task: {
    call: call("task"),
    file: /(?:^|\/)Taskfile[^/]*\.ya?ml$/i,
    read: headed(/^["']?([\w:-]+)["']?:/, /^tasks:/),
  },
  mise: {
    call: call("mise(?: run| r)?"),
    file: /(?:^|\/)\.?mise[^/]*\.toml$|(?:^|\/)\.?mise[-/]tasks\//,
    read(text, path) {
      const script = /mise[-/]tasks\/(.+?)(?:\/_default)?(?:\.\w+)?$/.exec(path)?.[1];
      if (script) return [{ name: script.replaceAll("/", ":"), body: text }];
      return [
        ...headed(/^\[tasks\.["']?([^"'\]]+)/)(text, path),
        ...headed(/^["']?([\w:-]+)["']? *=/, /^\[tasks\]/)(text, path),
      ];
    },
  },
  tox: {
    call: /\btox(?: r(?:un)?)? -e ?([\w.-]+)/g,
    file: /(?:^|\/)(?:tox\.(?:ini|toml)|pyproject\.toml|setup\.cfg)$/,
    read: headed(/^\[(?:testenv:|(?:tool\.tox\.)?env\.)["']?([\w.-]+)/),
  },
  rake: {
    call: call("rake"),
    file: /(?:^|\/)Rakefile$|\.rake$/,
    read: headed(/^(?:task|\S+Task\.new)[ (]+["':]?([\w:]*\w)/),
  },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof RUNNERS;

/** The tasks that a command line may be calling. Only the project's files can tell `pnpm lint` from `pnpm install`. */
export function tasksCalledBy(command: string): { runner: RunnerName; name: string; written: string }[] {
  return Object.entries(RUNNERS).flatMap(([runner, { call }]) =>
    [...command.matchAll(call)].map(([written, name = ""]) => ({
      runner: runner as RunnerName,
      name,
      written: written.replace(/^[\s(]/, ""),
    })),
  );
}

function tableIn(text: string, key: string): Task[] | undefined {
  try {
    const table = (Bun.JSONC.parse(text.replace(/^\uFEFF/, "")) as Record<string, object>)[key];
    return Object.entries(table ?? {}).map(([name, body]) => ({ name, body: JSON.stringify(body) }));
  } catch {
    return undefined;
  }
}

/** Reads tasks that each begin with a line of their own, under a line that matches `parent` if that is given. */
function headed(heading: RegExp, parent?: RegExp): (text: string, path: string) => Task[] {
  return (text, path) => {
    const lines = linesOf(path, text);
    return lines.flatMap((line, index) => {
      const [whole = "", ...names] = heading.exec(line.code) ?? [];
      if (!whole || (parent && !parent.test(lines[line.parent]?.code ?? ""))) return [];
      let end = index + 1;
      while ((lines[end]?.parent ?? -1) >= index) end++;
      const commands = [line.code.slice(whole.length), ...lines.slice(index + 1, end).map(({ code }) => code)];
      const body = tokensOf(commands.join(" ")).join(" ");
      const prefix = ancestorsOf(lines, index)
        .flatMap((at) => RAKE_NAMESPACE.exec(lines[at]?.code ?? "")?.[1] ?? [])
        .reduce((inner, outer) => `${outer}:${inner}`, "");
      return names.flatMap((each) => each?.split(" ") ?? []).map((name) => ({ name: prefix + name, body }));
    });
  };
}
