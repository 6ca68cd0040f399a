import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { mapKey, tidyArea } from "../../knowledge/claims/map-text.ts";
import { makesClaims } from "../../knowledge/claims/notes.ts";
import { conflictsOnSave } from "../../knowledge/graph/conflicts.ts";
import { admit } from "../../store/entries/intake.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { existingEntryFor, saveNote } from "../../store/entries/save.ts";
import { readHead } from "../../store/projects/checkout.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { gateNotices, passGate } from "../assist/gate.ts";
import { RUNS_LATER } from "../claims/verify.ts";
import { conflictNotices, conflictsSeenBy } from "../conflict-view.ts";
import { CONTENT_INPUT, FILES, finishJobs, flag, WAIT_FOR_NOTE } from "../inputs.ts";
import { defineOperation, WRITES } from "../operation.ts";
import { refuseUnshareable, sharedSentence, shareNote } from "../share/share.ts";
import { claimsSentence, redactionNotice } from "../view.ts";

export const remember = defineOperation({
  name: "remember",
  description: "Save a note for later conversations, with any agent.",
  examples: [
    'remember "We use pnpm; npm breaks the workspace links" --kind decision --tag tooling',
    'remember "Prefer short commit subjects" --kind preference --global',
    'remember "Invoices are built in build.ts, then queued" --area src/billing',
    "git log -1 --format=%B | moorline remember -",
  ],
  access: "write",
  positionals: ["text"],
  input: z.object({
    text: z.string().meta({ stdin: true, description: "What to remember. `-` reads it from stdin." }),
    ...CONTENT_INPUT,
    files: FILES,
    verify: z.string().optional().describe("A shell command that exits 0 while it holds. See `verify`."),
    area: z.string().optional().describe("Makes it the map of this folder or named area, in place of the last one."),
    global: flag("For every project, not just this one."),
    pin: flag("Pin it, so that every conversation starts with it."),
    share: flag("Write it into the repository for the team, as `share` does."),
    key: z.string().optional().describe("A name for it. Saving under the same key revises that entry."),
    supersedes: z.string().optional().describe("The id of the entry that this one replaces."),
    author: z.string().optional().describe("Who wrote it. The default is the client's name."),
    source: z.string().optional().describe("Where it came from, such as a ticket or a document."),
    gate: flag("Pass the write gate, if that is on; --no-gate saves the text as it is."),
    wait: WAIT_FOR_NOTE,
  }),
  tool: {
    annotations: WRITES,
    description: "Save a decision, gotcha, preference or fact for later conversations. One self-contained point each.",
    fields: {
      text: "",
      kind: "",
      tags: "",
      topic: "",
      importance: "",
      files: "stale if they change",
      area: "saves a code map",
      global: "all projects",
      key: "same key revises",
      supersedes: "id it replaces",
    },
  },
  async run(input, context) {
    const { store, workspace } = context;
    const { text, tags, topic, importance, source, files, verify, pin: pinned, author = context.author } = input;
    const area = tidyArea(input.area ?? "") || undefined;
    if (area && (input.key || (input.kind ?? "map") !== "map")) {
      throw new UsageError(
        "An area makes a map, which is saved under the area's name. Leave out the kind and the key.",
      );
    }
    const [kind, key] = area ? (["map", mapKey(area)] as const) : [input.kind, input.key];
    const { fields, redacted } = admit({ text, kind, tags, topic, importance, key, source, verify, pinned, author });
    if (input.share) await refuseUnshareable(input, context);
    const replaces = input.supersedes ? requireEntry(store, input.supersedes) : undefined;
    const project = input.global ? undefined : workspace.ensureProject();
    const gated = area || input.gate === false ? undefined : await passGate(fields.text, context);
    if (gated) fields.text = gated.text;
    const checkout = project && workspace.checkout();
    const head = checkout && readHead(checkout);
    const note = { ...fields, project: project?.seq ?? GLOBAL, branch: head?.branch, git_commit: head?.commit };
    const { anchorWording } = await import("../claims/anchor-wording.ts");
    const before = existingEntryFor(store, note);
    const claimed = makesClaims({ kind: kind ?? before?.kind ?? "note" })
      ? await anchorWording({ text: note.text, files, area, before }, checkout, context)
      : undefined;
    const { entry, outcome, conflicts } = store.write(() => {
      const saved = saveNote(store, note, replaces);
      claimed?.writeFor(saved.entry);
      return { ...saved, conflicts: saved.outcome === "duplicate" ? [] : conflictsOnSave(store, saved.entry) };
    });
    const shared = input.share ? await shareNote(entry, context) : undefined;
    if (input.wait) await finishJobs(context, entry.id);
    return {
      id: shared?.id ?? entry.id,
      shared,
      created: outcome === "created",
      outcome,
      project: project?.name ?? null,
      superseded: replaces && replaces.id !== entry.id ? replaces.id : null,
      pinned: entry.pinned,
      verify: entry.verify,
      redacted,
      gate: gated,
      conflicts: conflictsSeenBy(entry, conflicts).filter(({ id }) => id !== shared?.id),
      ...(claimed?.report ?? { claims: [], warnings: [] }),
    };
  },
  render({ id, outcome, project, superseded, pinned, claims, shared, verify }, style) {
    const { paint } = style;
    const what = `${paint("id", shortId(id))} ${project === null ? "for all projects" : `in ${oneLine(project)}`}`;
    const sentences = {
      created: `Saved ${what}.`,
      revised: `Revised ${what}.`,
      duplicate: `Already stored as ${what}; nothing was added.`,
    };
    return (
      (shared ? sharedSentence(shared, style) : sentences[outcome]) +
      (superseded ? ` It supersedes ${shortId(superseded)}${pinned ? ", and is pinned" : ""}.` : "") +
      claimsSentence(claims) +
      (verify ? ` It has a command: ${RUNS_LATER}` : "")
    );
  },
  notices: ({ redacted, warnings, conflicts, shared, gate }) => [
    ...gateNotices(gate),
    ...redactionNotice(redacted),
    ...warnings,
    ...(shared?.warnings ?? []),
    ...conflictNotices(conflicts),
  ],
});
