import { UsageError, UserError } from "../../base/errors.ts";
import { randomId, shortId } from "../../base/ids.ts";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { readHead } from "../../store/projects/checkout.ts";
import type { Workspace } from "../../store/projects/workspace.ts";
import { reviewerFor } from "./default-agents.ts";
import { endingOf, initialState, type Mode } from "./machine.ts";
import { recordInMemory } from "./memories.ts";
import { type Collaboration, insertCollaboration, load, openIn, updateSeat } from "./records.ts";
import { Repository } from "./repository.ts";
import { agentName } from "./seats.ts";
import { meter } from "./tally.ts";
import { admitText, MAX_TEXT_CHARS } from "./text.ts";

export interface CollabContext {
  store: Store;
  settings: Settings;
  /** The worktree in which the caller runs. */
  root: string;
}

export interface StartRequest {
  task: string;
  mode: Mode;
  lead: string;
  reviewer?: string;
  implementer?: string;
  branch?: string;
  base?: string;
}

export interface Started {
  collaboration: Collaboration;
  /** False if the same one was already under way, as after a call that was repeated. */
  created: boolean;
  redacted: string[];
}

export function start({ store, settings, root }: CollabContext, workspace: Workspace, request: StartRequest): Started {
  const { mode } = request;
  const redacted: string[] = [];
  const task = admitText("task", request.task, MAX_TEXT_CHARS, redacted);
  const lead = agentName(request.lead);
  const reviewer = agentName(request.reviewer ?? reviewerFor(lead));
  const implementer = agentName(request.implementer ?? lead);
  if (lead === reviewer) throw new UsageError(`Both agents are called ${lead}. Give them different names.`);
  if (![lead, reviewer].includes(implementer)) throw new UsageError(`The implementer must be ${lead} or ${reviewer}.`);
  if (mode === "full" && request.base)
    throw new UsageError("In full mode the base comes with the tasks. Leave it out.");
  const position = gitPositionOf(workspace, request);
  const project = workspace.ensureProject().seq;

  return store.write(() => {
    const existing = openIn(store, project).find(
      (open) =>
        endingOf(open.state) === null &&
        Bun.deepEquals(
          [open.task, open.mode, open.branch, open.seats.lead.name, open.seats.reviewer.name],
          [task, mode, position.branch, lead, reviewer],
        ),
    );
    if (existing) return { collaboration: existing, created: false, redacted };
    const id = randomId();
    const now = Date.now();
    const row = { id, project, plan_note: randomId(), mode, ...position, created_at: now, updated_at: now, task };
    insertCollaboration(store, row, initialState(mode, implementer === lead ? "lead" : "reviewer"), [lead, reviewer]);
    updateSeat(store, id, "lead", { root });
    const collaboration = load(store, id);
    recordInMemory(store, collaboration, lead);
    meter(store, settings, collaboration);
    return { collaboration, created: true, redacted };
  });
}

function gitPositionOf(
  workspace: Workspace,
  request: StartRequest,
): Pick<Collaboration, "root" | "branch" | "base" | "head"> {
  const checkout = workspace.checkout();
  if (!checkout?.git) throw new UserError("A collaboration needs a git repository. Start it in one.");
  const branch = request.branch ?? readHead(checkout).branch;
  if (!branch) throw new UserError("No branch is checked out here. Check one out, or name it.");
  const repository = new Repository(checkout.root);
  const { tip: head, worktree: root = checkout.root } = repository.branch(branch);
  if (request.mode === "full") return { root, branch, base: null, head: null };
  const base = repository.forkPoint(head, request.base);
  if (base !== head) return { root, branch, base, head };
  throw new UserError(
    `${branch} has no commits of its own to review, at ${shortId(head)}. ` +
      "Commit the work, give an earlier base, or use the mode full to plan and build it.",
  );
}
