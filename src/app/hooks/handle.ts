import { existsSync } from "node:fs";
import type { EventName, HookEvent } from "../../agents/hooks/events.ts";
import { UserError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { pausesOn } from "../../knowledge/sessions/exclusions.ts";
import { addMarks, readMarks } from "../../knowledge/sessions/marks.ts";
import { hookReading } from "../../knowledge/sessions/metrics/hook-reading.ts";
import { spool, spooled } from "../../knowledge/sessions/spool.ts";
import type { HookContext, Injection } from "../../search/inject/injection.ts";
import { explainStoreError } from "../../store/db/errors.ts";
import { wasDeleted } from "../../store/db/files.ts";
import { peekIfReady, type Store, storePath } from "../../store/db/store.ts";
import { startWorker, wakeWorker } from "../../store/ipc/client.ts";
import { socketPath } from "../../store/ipc/protocol.ts";
import { type Checkout, locateCheckout, placePathOf } from "../../store/projects/checkout.ts";
import { currentGitConfig } from "../../store/projects/git-config.ts";
import { findProject } from "../../store/projects/identify.ts";
import { placeRowAt } from "../../store/projects/places.ts";
import type { Project } from "../../store/projects/projects.ts";
import { caughtUp } from "./catch-up.ts";

/** The timeout for waking the worker. It is short because the worker polls the spool twice a second anyway. */
const WAKE_MS = 40;
/** A disabled or paused hook starts the worker only once more than this many records are in the spool. */
const MAX_SPOOLED_WHILE_OFF = 500;

/** For each event that injects something, the module that chooses what. */
const RECALLERS: Partial<Record<EventName, () => Promise<{ recall(context: HookContext): Promise<Injection> }>>> = {
  start: () => import("../../search/inject/brief.ts"),
  "subagent-start": () => import("../../search/inject/brief.ts"),
  prompt: () => import("../../search/inject/prompt.ts"),
  edit: () => import("../../search/inject/edit.ts"),
  failure: () => import("../../search/inject/failure.ts"),
};
/** These come with tool calls, many to a turn. They leave a record only if they inject something. */
const DURING_TURN: EventName[] = ["edit", "failure"];

export interface HookRunner {
  inject(context: string): void;
  /** Runs one step. If it fails, the fault is logged and the result is undefined, so that the other steps still run. */
  attempt<Result>(step: () => Result | Promise<Result>): Promise<Result | undefined>;
}

/**
 * Handles one hook event. Its steps fail independently: with a broken store the transcript is still queued, and with a
 * full disk memory is still recalled.
 */
export async function handle(event: HookEvent, settings: Settings, { inject, attempt }: HookRunner): Promise<void> {
  if (event.name === "edit" && event.editing.length === 0) return;
  const at = Date.now();
  await attempt(() => updateMarks(event, settings, at));
  const context = settings.disable ? undefined : await attempt(() => loadContext(event, settings));
  const off = settings.disable || context === "paused";
  const given: number[] = [];
  let hashes: (number | null)[] | undefined;
  let injected = "";

  if (context && context !== "paused") {
    const recalled = await attempt(() => recall(context));
    hashes = await attempt(() => recalled?.hashes(context.store));
    const notices = (await attempt(() => noticesFor(context))) ?? [];
    injected = [recalled?.text(), ...notices].filter(Boolean).join("\n");
    inject(injected);
    given.push(...(recalled?.given ?? []));
  } else if (!off && wasDeleted(storePath(settings.home))) {
    await attempt(async () => inject((await import("./deleted-store.ts")).noticeOfDeletion(event, settings)));
  }
  if (given.length > 0) await attempt(() => addMarks(settings.home, event.conversation, { given }));
  else if (DURING_TURN.includes(event.name)) return;

  const { client, conversation, parent, cwd, transcript, promptId } = event;
  const record = { client, event: event.name, at, conversation, parent, cwd, transcript, promptId, off, given };
  const reading = await attempt(() => hookReading(event, settings, injected));
  const forWorker = { ...record, hashes, reading, gitConfig: currentGitConfig() };
  if (off || settings.mode === "trusted") await attempt(() => spool(settings.home, forWorker));
  if (off ? spooled(settings.home).length > MAX_SPOOLED_WHILE_OFF : needsWorker(event, settings)) {
    await startOrWakeWorker(event, settings);
  }
}

function updateMarks({ name, source, conversation, window }: HookEvent, settings: Settings, at: number): void {
  if (settings.disable) return;
  if (source === "compact") addMarks(settings.home, conversation, { compactedAt: at });
  // An agent may state its window at the end of a turn, and not with a prompt.
  const isWanted = settings.gap_note_minutes > 0 || settings.context_warnings;
  if (name === "turn-end" && isWanted) addMarks(settings.home, conversation, { stoppedAt: at, window });
}

function loadContext(event: HookEvent, settings: Settings): HookContext | "paused" | undefined {
  const path = storePath(settings.home);
  // The store of a routed home is made by the worker that its first hook starts.
  if (!existsSync(path) && settings.home !== settings.mainHome && !wasDeleted(path)) return undefined;
  if (!existsSync(path)) throw new UserError(`There was no store at ${path}, so nothing could be recalled.`);
  const store = peekIfReady(settings.home);
  if (!store) return undefined;
  const checkout = existsSync(event.cwd) ? locateCheckout(event.cwd) : undefined;
  const project = checkout && projectOf(store, checkout, event);
  const pauses = pausesOn(store, { project: project?.seq, conversations: [event.conversation, event.parent] });
  if (pauses.length > 0) return "paused";
  return { event, settings, store, checkout, project, marks: readMarks(settings.home, event.conversation) };
}

/** Recognising a new clone takes git, which only a session's start has the time for. The worker then records it. */
function projectOf(store: Store, checkout: Checkout, { name }: HookEvent): Project | undefined {
  const isKnown = placeRowAt(store, placePathOf(checkout)) !== undefined;
  return isKnown || !checkout.git || name === "start" ? findProject(store, checkout) : undefined;
}

async function recall(context: HookContext): Promise<Injection | undefined> {
  if (context.settings.mode === "restricted") return undefined;
  try {
    return await (await RECALLERS[context.event.name]?.())?.recall(await caughtUp(context));
  } catch (error) {
    throw explainStoreError(error, context.store.path);
  }
}

async function noticesFor(context: HookContext): Promise<string[]> {
  const { event, settings } = context;
  if (event.name !== "prompt") return [];
  const { notices } = await import("../../search/inject/notices.ts");
  return notices(context, (marks) => addMarks(settings.home, event.conversation, marks));
}

/** In read-only mode the worker is needed only for searching by meaning. */
function needsWorker({ name }: HookEvent, { mode, home }: Settings): boolean {
  const willSearch = name === "start" || name === "prompt";
  return mode === "trusted" || (mode === "read-only" && willSearch && existsSync(storePath(home)));
}

async function startOrWakeWorker({ name }: HookEvent, settings: Settings): Promise<void> {
  if (!existsSync(socketPath(settings.home))) startWorker(settings);
  // A killed worker leaves its socket behind. Prompt and tool hooks must be fast, so only the others check for that.
  else if (name !== "prompt" && !DURING_TURN.includes(name)) await wakeWorker(settings, WAKE_MS);
}
