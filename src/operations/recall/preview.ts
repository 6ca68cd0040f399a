// Runs the hooks' own choosing for a conversation that does not exist, and leaves no mark, spool file or record.
import type { HookEvent } from "../../agents/hooks/events.ts";
import { agentsWith } from "../../agents/registry.ts";
import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import { disablingTable } from "../../knowledge/sessions/disabled-projects.ts";
import { pausesOn } from "../../knowledge/sessions/exclusions.ts";
import { recall as recallAtStart } from "../../search/inject/brief.ts";
import type { HookContext, Injection } from "../../search/inject/injection.ts";
import { notices } from "../../search/inject/notices.ts";
import { recall as recallAtPrompt } from "../../search/inject/prompt.ts";
import { explainPassedOver } from "../../search/recall/brief-notes.ts";
import { chooseExcerpts, type WorkerForRecall } from "../../search/recall/choose.ts";
import type { Explain } from "../../search/recall/explain.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { runningWorkerClient, workerClient } from "../../store/ipc/client.ts";
import type { Context } from "../operation.ts";

/** Longer than a hook waits, since an agent's start has warmed the worker before its first prompt. */
const WORKER_WAIT_MS = 10_000;
const LEFT_OUT_CHARS = 200;

export interface Preview {
  client: string;
  /** Why hooks give nothing in this folder, if so. */
  off: string | null;
  start: Given;
  prompt: Given | null;
}

export interface Given {
  /** Exactly what the hook adds to the conversation. */
  text: string;
  /** The fenced lines of `text`. A line that is not an entry's has no id. */
  lines: { heading: string; id: string | null; text: string; reason?: string }[];
  /** Only with `explain`. */
  left_out?: { id: string | null; text: string; reason: string }[];
}

interface Asked {
  prompt?: string;
  explain?: boolean;
  client?: string;
}

export async function preview(asked: Asked, context: Context): Promise<Preview> {
  const { store, settings, workspace } = context;
  const client = asked.client ?? lastClient(context);
  const off = whyOff(context);
  if (off) return { client, off, start: { text: "", lines: [] }, prompt: null };

  const [checkout, project] = [workspace.checkout(), workspace.project()];
  const cwd = checkout?.root ?? context.cwd;
  const event: HookEvent = { client, name: "start", wireName: "", conversation: "", cwd, prompt: "", editing: [] };
  const atStart: HookContext = { event, settings, store, checkout, project, marks: { given: [], compactedAt: 0 } };
  const [start, given] = await described(atStart, asked, (hook) => {
    if (hook.explain) explainPassedOver(hook, hook.explain);
    return recallAtStart(hook);
  });
  if (asked.prompt === undefined) return { client, off, start, prompt: null };

  const atPrompt: HookContext = {
    ...atStart,
    event: { ...event, name: "prompt", prompt: asked.prompt },
    marks: { ...atStart.marks, given },
  };
  const worker = store.writable
    ? workerClient<WorkerForRecall>(settings, WORKER_WAIT_MS)
    : runningWorkerClient<WorkerForRecall>(settings.home, WORKER_WAIT_MS);
  const deadline = performance.now() + WORKER_WAIT_MS;
  const [prompt] = await described(atPrompt, asked, (hook) =>
    recallAtPrompt(hook, (request) => chooseExcerpts({ ...request, client, deadline }, worker)),
  );
  const said = await notices(atPrompt, () => {});
  return { client, off, start, prompt: { ...prompt, text: [prompt.text, ...said].filter(Boolean).join("\n") } };
}

/** What one hook would give, and the `seq` of each entry in it. */
async function described(
  hook: HookContext,
  asked: Asked,
  recall: (hook: HookContext) => Promise<Injection>,
): Promise<[Given, number[]]> {
  const reasons = new Map<number | string, { about: Entry | string; reason: string }>();
  const explain: Explain = (about, reason) =>
    void reasons.set(typeof about === "string" ? about : about.seq, { about, reason });
  const injection = await recall(asked.explain ? { ...hook, explain } : hook);
  const lines = injection.lines.map(({ heading, text, seqs }) => {
    // A line may quote several messages. It begins with the id of one.
    const ids = entriesBySeq(hook.store, seqs).map(({ id }) => id);
    const id = ids.find((each) => text.startsWith(`[${shortId(each)}]`)) ?? ids[0] ?? null;
    const [reason] = [text, ...seqs].flatMap((key) => reasons.get(key)?.reason ?? []);
    return { heading, id, text, reason: asked.explain ? (reason ?? "it matches the prompt too") : undefined };
  });
  for (const key of [...injection.given, ...lines.map(({ text }) => text)]) reasons.delete(key);
  const leftOut = [...reasons.values()].map(({ about, reason }) => ({
    id: typeof about === "string" ? null : about.id,
    text: clip(oneLine(typeof about === "string" ? about : about.text), LEFT_OUT_CHARS),
    reason,
  }));
  return [{ text: injection.text(), lines, left_out: asked.explain ? leftOut : undefined }, injection.given];
}

function lastClient({ store, workspace }: Context): string {
  const names = agentsWith("loadWire").map(({ name }) => name);
  const sql = `SELECT client FROM conversations WHERE project = ? AND client IN (SELECT value FROM json_each(?))
               ORDER BY last_at DESC LIMIT 1`;
  return store.value<string>(sql, workspace.project()?.seq ?? null, JSON.stringify(names)) ?? names[0] ?? "";
}

function whyOff({ store, settings, workspace }: Context): string | null {
  const folder = workspace.checkout()?.root;
  if (settings.disable || (folder !== undefined && disablingTable(settings, store, folder) !== undefined)) {
    return "hooks are off, by `disable` in config.toml or by MOORLINE_DISABLE";
  }
  const isPaused = pausesOn(store, { project: workspace.project()?.seq, conversations: [] }).length > 0;
  return isPaused ? "hooks are paused until `moorline resume`" : null;
}
