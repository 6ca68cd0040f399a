import { derivedId } from "../../../base/ids.ts";
import { isoTime, localDay, localMinuteWithZone } from "../../../base/time.ts";
import type { Fact } from "../../../knowledge/graph/fact.ts";
import { allFacts } from "../../../knowledge/graph/facts.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq, entryBySeq } from "../../../store/entries/lookup.ts";
import type { Scope } from "../../../store/indexes/shelves.ts";
import { projectBySeq } from "../../../store/projects/projects.ts";
import { exportedSeqs } from "../export.ts";
import { inert, inertLine } from "../inert.ts";
import { escapedPage, fileNameFor, firstWords } from "../markdown.ts";
import type { Page } from "./folder.ts";
import { notePage, type WikiLinks } from "./note-page.ts";

/** A note or a conversation. Only its name is held, so that a large store is never all in memory. */
interface Topic {
  project: number;
  section: string;
  name: string;
  seqs: number[];
}

const CONVERSATIONS = "conversations";

/** A page for each note and each conversation, and for each project one that lists them and its facts. */
export function vaultPages(store: Store, scope: Scope): Page[] {
  const topics = topicsOf(store, scope);
  const facts = Map.groupBy(allFacts(store, scope.projects), ({ project }) => project);
  const byProject = Map.groupBy(topics, ({ project }) => project);
  const folders = folderNames(store, new Set([...byProject.keys(), ...facts.keys()]));
  const names = new Map(topics.flatMap(({ seqs, name }) => seqs.map((seq) => [seq, name] as const)));
  const linkTo: WikiLinks = (seq) => (seq && names.has(seq) ? `[[${names.get(seq)}]]` : undefined);

  const indexes = [...folders].map(([project, folder]) => ({
    path: `${folder}/${folder}.md`,
    render: () => indexPage(byProject.get(project) ?? [], facts.get(project) ?? [], linkTo),
  }));
  const pages = topics.map(({ project, section, name, seqs }) => ({
    path: `${folders.get(project)}/${section}/${name}.md`,
    render(): string {
      const entries = entriesBySeq(store, seqs);
      if (section === CONVERSATIONS) return conversationPage(entries);
      return entries.map((entry) => notePage(store, entry, linkTo)).join("");
    },
  }));
  return [...indexes, ...pages];
}

function topicsOf(store: Store, scope: Scope): Topic[] {
  const topics = new Map<string, Topic>();
  for (const seq of exportedSeqs(store, scope)) {
    const entry = entryBySeq(store, seq);
    if (!entry) continue;
    const { project, kind, session, text, state, created_at } = entry;
    const isTurn = kind === "message";
    const id = isTurn ? derivedId(project, session ?? entry.id) : entry.id;
    const topic = topics.getOrInsertComputed(id, () => {
      const day = isTurn || kind === "diary" ? `${localDay(created_at)} ` : "";
      const section = isTurn ? CONVERSATIONS : state !== "active" ? "retired" : kind === "diary" ? kind : `${kind}s`;
      return { project, section, name: day + fileNameFor(text, id, " "), seqs: [] };
    });
    topic.seqs.push(seq);
  }
  return [...topics.values()];
}

/** A folder name for each project, distinct even on a file system that ignores case. */
function folderNames(store: Store, projects: Set<number>): Map<number, string> {
  const taken = new Set<string>();
  return new Map(
    [...projects]
      .sort((a, b) => a - b)
      .map((seq) => {
        const words = firstWords(projectBySeq(store, seq)?.name ?? "global").join("-") || "project";
        const name = taken.has(words.toLowerCase()) ? `${words} ${seq}` : words;
        taken.add(name.toLowerCase());
        return [seq, name];
      }),
  );
}

function indexPage(topics: Topic[], facts: Fact[], linkTo: WikiLinks): string {
  const sections = [...Map.groupBy(topics, ({ section }) => section)].map(([section, own]) =>
    [`## ${section}`, "", ...own.map(({ name }) => `- [[${name}]]`)].join("\n"),
  );
  const day = (time: number | null): string => (time === null ? "" : localDay(time));
  const rows = facts.map(({ subject, predicate, object, valid_from, valid_to, entry }) => {
    const cells = [...[subject, predicate, object].map(inertLine), day(valid_from), day(valid_to), linkTo(entry) ?? ""];
    return `| ${cells.map((cell) => cell.replace(/[\\|]/g, "\\$&")).join(" | ")} |`;
  });
  const table = ["## facts", "", "| Subject | Predicate | Object | From | To | Source |", `|${" --- |".repeat(6)}`];
  return `${[...sections, ...(rows.length > 0 ? [[...table, ...rows].join("\n")] : [])].join("\n\n")}\n`;
}

function conversationPage(turns: Entry[]): string {
  const [first] = turns;
  const body = turns.map(
    ({ speaker, created_at, text }) =>
      `### ${inertLine(speaker ?? "message")}, ${localMinuteWithZone(created_at)}\n\n${inert(text)}`,
  );
  return escapedPage({ session: first?.session, created: first && isoTime(first.created_at) }, body.join("\n\n"));
}
