import { basename } from "node:path";
import { hashPlainText } from "../../code/parse/canonical.ts";
import type { Mention } from "../anchor-context.ts";
import { describes } from "../citations/saying.ts";
import { tenseAt } from "../citations/tense.ts";
import type { Word } from "../citations/types.ts";
import { sentencesOf } from "../citations/words.ts";
import type { BaseClaim } from "../claim.ts";
import { stemOf } from "../lines/term.ts";
import { nearestFirst } from "../lookup/nearest.ts";
import { RUNNERS, type RunnerName, type Task, tasksCalledBy } from "../manifests/tasks.ts";
import type { Tree } from "../tree.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { onlyTarget, withoutSecretHashes } from "./targets.ts";

const MOST_FILES = 200;
const MOST_SHARED_WORDS = 16;
/** In prose, "make sure" and "just works" are English. */
const PLAIN_IN_PROSE = /^(?:make|just|task) [a-z]+$/;
/** The first word of a command, unless it is English too or only starts another program. */
const PROGRAM =
  /(?<=^[\s"@]{0,8}|(?:&&|[;|]) ?)(?!(?:echo|test|make|node|then|done|else|exit|export|python|pnpm|yarn|bash)\b)[a-z][\w-]{3,}(?= |$)/gm;
const KIND_WORDS: Record<string, RunnerName> = { script: "npm", target: "make", recipe: "just" };

/** A script, target or task that the note says to run. It holds while the project defines it. */
export interface TaskClaim extends BaseClaim {
  kind: "task";
  runner: RunnerName;
  name: string;
  /** Set if the note says what it does: the words that the note and its commands share. */
  does?: string[];
  /** The programs in its commands that the note names too, as vitest in "`npm test` uses vitest". */
  programs?: string[];
}

type TaskMention = Mention & Pick<TaskClaim, "runner" | "name"> & { isDescribed: boolean };

export const task: ClaimKind<TaskClaim, TaskMention> = {
  source: "text",
  isSlow: true,
  schema: ({ z, text }) => ({
    runner: z.enum(Object.keys(RUNNERS) as RunnerName[]),
    name: text,
    does: z.array(text).max(MOST_SHARED_WORDS).optional(),
    programs: z.array(text).max(MOST_SHARED_WORDS).optional(),
  }),
  find: ({ text }) => [
    ...new Map(
      sentencesOf(text)
        .flatMap(tasksIn)
        .map((each) => [each.cited, each]),
    ).values(),
  ],
  async anchor({ cited, runner, name, isDescribed }, { tree, note }) {
    const paths = nearestFirst(await filesOf(runner, tree), note);
    const [first] = (await definedIn(paths, runner, tree)).filter((each) => each.name === name);
    if (!first) return undefined;
    const target = { path: first.path, hash: await tree.hashOf(first.path), form: hashPlainText(first.body) };
    const shared = stemsIn(note.text).intersection(stemsIn(first.body)).difference(stemsIn(cited));
    const does = isDescribed ? [...shared].slice(0, MOST_SHARED_WORDS) : undefined;
    const said = new Set(note.text.toLowerCase().match(/[\w-]+/g)).difference(new Set(cited.split(/[ :]/)));
    const programs = [...said.intersection(new Set(first.body.match(PROGRAM)))].slice(0, MOST_SHARED_WORDS);
    return { kind: "task", cited, targets: [target], runner, name, does, ...(programs.length > 0 && { programs }) };
  },
  async judge(claim, tree, findMoved) {
    const { runner, name } = claim;
    const target = onlyTarget(claim);
    if (!target) return { status: "unchecked", reason: `${claim.cited} was not found in the code` };
    const { path, hash, form } = target;
    if (hash !== undefined && hash === (await tree.hashOf(path))) return FRESH;
    const own = tree.has(path) ? RUNNERS[runner].read((await tree.read(path))?.toString() ?? "", path) : [];
    if (!own) return { status: "unchecked", reason: `${path} does not parse` };
    const same = own.find((each) => each.name === name);
    const dropped = same && claim.programs?.find((program) => !same.body.includes(program));
    if (dropped) return { status: "stale", reason: `${name} in ${path} no longer runs ${dropped}` };
    if (same && (!claim.does || hashPlainText(same.body) === form)) return FRESH;
    if (same) {
      const isAlike = claim.does?.length && new Set(claim.does).isSubsetOf(stemsIn(same.body));
      return { status: isAlike ? "unchecked" : "stale", reason: `${name} in ${path} changed` };
    }
    const renamed = own.find(({ body }) => body.length > 4 && hashPlainText(body) === form);
    // One package's script is not another's, but the other runners take their tasks from several files.
    const isOneFile = runner === "npm" && tree.has(path);
    if (!isOneFile && !findMoved)
      return {
        status: "unchecked",
        reason: `${path} changed, and ${name} in it is not checked yet`,
        isProvisional: true,
      };
    const others = isOneFile ? [] : await definedIn(await filesOf(runner, tree), runner, tree);
    // The Makefile of another folder is no stand-in for this one.
    const isOwn = (other: string): boolean => !tree.has(path) || basename(other) !== basename(path);
    const moved = others.find((each) => each.name === name && isOwn(each.path));
    if (moved) return { ...FRESH, isMissing: true, movedTo: { path: moved.path } };
    const reason = renamed ? `${name} in ${path} was renamed to ${renamed.name}` : `${name} is gone from ${path}`;
    return { status: "contradicted", reason, isMissing: !isOneFile };
  },
  describe: (claim) => `${claim.name} in ${onlyTarget(claim)?.path}`,
  publish: withoutSecretHashes,
};

function stemsIn(text: string): Set<string> {
  return new Set(text.match(/[A-Za-z]{3,}/g)?.map(stemOf));
}

function tasksIn(words: Word[]): TaskMention[] {
  return words.flatMap((word, index) => {
    if (tenseAt(words, index) !== "present") return [];
    const kind = word.isCode && !word.endsClause && Object.hasOwn(KIND_WORDS, words[index + 1]?.lower ?? "");
    if (kind)
      return {
        cited: word.text,
        runner: KIND_WORDS[words[index + 1]?.lower ?? ""] ?? "npm",
        name: word.text,
        isDescribed: describes(words, index + 1),
      };
    if (word.snippet && word.snippet === words[index - 1]?.snippet) return [];
    const command =
      word.snippet ??
      words
        .slice(index, index + 3)
        .map(({ text }) => text)
        .join(" ");
    const called = tasksCalledBy(command).filter(
      ({ written }) => word.snippet || (command.startsWith(written) && !PLAIN_IN_PROSE.test(written)),
    );
    let end = index + 1;
    while (word.snippet && words[end]?.snippet === word.snippet) end++;
    const isDescribed = word.snippet !== undefined && describes(words, end - 1);
    return called.map(({ written, runner, name }) => ({ cited: written, runner, name, isDescribed }));
  });
}

async function filesOf(runner: RunnerName, tree: Tree): Promise<string[]> {
  return (await tree.files()).filter((path) => RUNNERS[runner].file.test(path));
}

async function definedIn(all: string[], runner: RunnerName, tree: Tree): Promise<(Task & { path: string })[]> {
  const paths = all.slice(0, MOST_FILES);
  const contents = await tree.readAll(paths);
  return paths.flatMap((path, index) => {
    const text = contents[index]?.toString();
    return ((text !== undefined && RUNNERS[runner].read(text, path)) || []).map((each) => ({ ...each, path }));
  });
}
