import { z } from "zod";
import { RECORDED_AGENTS } from "../../agents/registry.ts";
import { clip, count, listed, oneLine, printable } from "../../base/text.ts";
import { isoTime, localMinute } from "../../base/time.ts";
import { ago } from "../../knowledge/sessions/age.ts";
import { archivedRows } from "../../knowledge/sessions/archive.ts";
import {
  type ConversationRow,
  familyOf,
  isRunning,
  requireConversation,
  SHOWN_ID_CHARS,
} from "../../knowledge/sessions/conversations.ts";
import { pausesOn } from "../../knowledge/sessions/exclusions.ts";
import { listClients, listConversations, messagesOf } from "../../knowledge/sessions/history.ts";
import { longLists, parseFacts } from "../../knowledge/sessions/ledger-facts.ts";
import { ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import { narrativeOf } from "../../knowledge/sessions/narratives.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { entryLines, viewOf, viewsOf } from "../view.ts";
import { injectedLines, injectedViews } from "./injected.ts";

const GOAL_CHARS = 140;
const NO_CONVERSATIONS = `No conversation is recorded here. \`moorline import --from ${RECORDED_AGENTS.join("|")}\` reads earlier ones.`;
const ID = z.string().describe("A conversation's id, or the start of it.");

interface ConversationView {
  id: string;
  client: string;
  project: string | null;
  folder: string;
  branch: string | null;
  state: "running" | "paused" | "ended";
  started_at: string | null;
  last_active_at: string;
  messages: number;
  goal: string | null;
}

export const sessions = defineOperation({
  name: "sessions",
  description: "List this project's conversations, the latest first.",
  examples: ["sessions", "sessions --all-projects --limit 100"],
  access: "reveal",
  input: z.object({
    limit: z.int().min(1).default(20).describe("How many to list."),
    client: z.enum(RECORDED_AGENTS).optional().describe("Only those with this agent."),
    all_projects: flag("Every project, not just this one."),
  }),
  run({ limit, client, all_projects }, context) {
    const project = context.workspace.project();
    const projects = all_projects ? undefined : project ? [project.seq] : [];
    return {
      sessions: listConversations(context.store, projects, limit, client).map((row) => describe(row, context)),
      clients: listClients(context.store, projects),
    };
  },
  render({ sessions, clients }, style) {
    const showProject = new Set(sessions.map(({ project }) => project)).size > 1;
    const lines = sessions.map(
      (view) => `${titleOf(view, style, showProject)}${view.goal ? `\n  ${clip(view.goal, GOAL_CHARS)}` : ""}`,
    );
    const none =
      clients.length > 0 ? `None with that agent. There are some with ${listed(clients, "and")}.` : NO_CONVERSATIONS;
    return lines.join("\n") || none;
  },
});

export const sessionsShow = defineOperation({
  name: "sessions show",
  description: "Show a conversation: its ledger, what Moorline injected into it, and its last messages.",
  examples: ["sessions show 29610866", "sessions show 29610866 --limit 500 --json"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({ id: ID, limit: z.int().min(1).default(20).describe("How many messages to show.") }),
  async run({ id, limit }, context) {
    const { store } = context;
    const conversation = requireConversation(store, id);
    const ledger = ledgerOf(store, conversation.id);
    const narrative = narrativeOf(store, conversation.id);
    const subagents = familyOf(store, conversation.id).slice(1);
    return {
      ...describe(conversation, context),
      parent: conversation.parent,
      subagents,
      subagent_openings: subagents.map((each) => openingOf(each, context)),
      ledger: ledger ? viewOf(ledger, context) : null,
      long_lists: ledger ? longLists(parseFacts(conversation.ledger)) : [],
      narrative: narrative?.state === "active" ? viewOf(narrative, context) : null,
      injected: injectedViews(conversation, context),
      turns: await viewsOf(entriesBySeq(store, messagesOf(store, conversation.id).slice(-limit)), context),
    };
  },
  render(shown, style) {
    const { ledger, subagents, injected, turns, messages } = shown;
    const section = (title: string, body: string): string => body && `${style.paint("strong", title)}\n${body}`;
    return [
      titleOf(shown, style, true),
      section("Ledger", printable(ledger?.text ?? "")),
      section("Narrative", printable(shown.narrative?.text ?? "")),
      section("Subagents", oneLine(subagents.join(", "))),
      ...injected.map((each) =>
        section(`Injected at ${each.event}, ${localMinute(each.at)}`, injectedLines(each, style)),
      ),
      section(turns.length < messages ? `The last ${turns.length} messages` : "Messages", entryLines(turns, style)),
    ]
      .filter(Boolean)
      .join("\n\n");
  },
});

export const sessionsExport = defineOperation({
  name: "sessions export",
  description: "Print the redacted copy of a conversation's transcript, as JSON Lines in its client's format.",
  examples: ["sessions export 29610866 > transcript.jsonl"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({ id: ID }),
  run: ({ id }, { store }) => archivedRows(store, requireConversation(store, id).id).map(({ json }) => json),
  render: (lines) => lines.toArray().join("\n"),
});

function describe(row: ConversationRow, { store, settings }: Context): ConversationView {
  const { id, client, project, root: folder, branch, first_at, last_at, seen_at } = row;
  const isPaused = pausesOn(store, { project, conversations: [id] }).includes("conversation");
  return {
    id,
    client,
    project: projectBySeq(store, project)?.name ?? null,
    folder,
    branch,
    state: isPaused ? "paused" : isRunning(row, settings.running_minutes) ? "running" : "ended",
    started_at: first_at === null ? null : isoTime(first_at),
    last_active_at: isoTime(Math.max(last_at, seen_at)),
    messages: messagesOf(store, id).length,
    goal: /^Goal: (.*)/m.exec(ledgerOf(store, id)?.text ?? "")?.[1] ?? null,
  };
}

/** A subagent has no ledger, and so no goal. Its first message says what it was doing. */
function openingOf(id: string, { store }: Context): { id: string; messages: number; text: string } {
  const messages = messagesOf(store, id);
  const [first] = entriesBySeq(store, messages.slice(0, 1));
  return { id, messages: messages.length, text: clip(oneLine(first?.text ?? ""), GOAL_CHARS) };
}

function titleOf(view: ConversationView, { paint }: Style, showProject: boolean): string {
  const facts = [
    view.client,
    ago(Date.parse(view.last_active_at)),
    count(view.messages, "message"),
    view.branch && `on ${view.branch}`,
    showProject && view.project && `in ${view.project}`,
    view.state !== "ended" && view.state,
  ];
  const id = oneLine(view.id).slice(0, SHOWN_ID_CHARS);
  return `${paint("id", id)} ${paint("quiet", oneLine(facts.filter(Boolean).join(", ")))}`;
}
