import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { withoutFenced } from "../../base/fence.ts";
import { randomId, shortId } from "../../base/ids.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { count, printable } from "../../base/text.ts";
import { budgetOf, type Cost, costOf, describeCost, fullCost, shareOf } from "../../search/recall/budget.ts";
import type { Shrunk } from "../../search/recall/shrink.ts";
import { admit } from "../../store/entries/intake.ts";
import { saveNote } from "../../store/entries/save.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { readHead } from "../../store/projects/checkout.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { BUDGET_INPUT } from "./budget-input.ts";

export const COMPACT_INPUT = z.object({
  text: z.string().meta({ stdin: true, description: "What to shrink. `-` reads it from stdin." }),
  task: z.string().default("").describe("Favour the sentences about this."),
  ...BUDGET_INPUT,
  save: flag("Save the result as a hand-off, which the next conversation starts with."),
});

export interface Compacted extends Shrunk, Cost {
  /** The id of the hand-off, if one was saved. */
  id: string | null;
}

export const compact = defineOperation({
  name: "compact",
  description: "Shrink text to a budget, keeping its decisions, paths, errors and open items word for word.",
  examples: ["compact - --budget 500 < notes.md", "compact - --chars 2000 --save < conversation.txt"],
  access: "read",
  accessFor: ({ save }) => (save ? "write" : "read"),
  positionals: ["text"],
  input: COMPACT_INPUT,
  run: (input, context) => compactText(input, context, false),
  render: ({ text }) => text,
  notices: (result) => [closingLine(result)],
});

/** `withClosing` leaves room in the budget for `closingLine`. */
export async function compactText(
  input: z.output<typeof COMPACT_INPUT>,
  context: Context,
  withClosing: boolean,
): Promise<Compacted> {
  if (input.text.includes("\0")) throw new UsageError("The text holds NUL bytes. Give it as UTF-8 text.");
  const budget = budgetOf(input, context.settings.context_tokens);
  const given = input.text.toWellFormed().replace(/\r\n?/g, "\n");
  // Redaction comes first, since shrinking could part a secret or a private span from what marks it as one.
  const whole = printable(redactSecrets(stripPrivate(withoutFenced(given))).text).trim();
  if (!whole) throw new UsageError("There is no text to compact, apart from what is private or was recalled.");

  const { shrink } = await import("../../search/recall/shrink.ts");
  const most = whole.length;
  const dropped = { sentences: most, decisions: most, openItems: most, errors: most, paths: most };
  const longest = { ...fullCost(budget), dropped, id: input.save ? randomId() : null };
  const room = withClosing ? 1 - shareOf(closingLine(longest), budget) : 1;
  const shrunk = shrink(whole, budget, { room, terms: parseQuery(input.task).terms });
  return { ...shrunk, ...costOf(shrunk.text, budget), id: input.save ? saveHandOff(shrunk.text, context) : null };
}

export function closingLine({ dropped, id, ...cost }: Omit<Compacted, "text">): string {
  const key = Object.entries({ decision: dropped.decisions, "open item": dropped.openItems, error: dropped.errors })
    .filter(([, amount]) => amount > 0)
    .map(([name, amount]) => count(amount, name));
  const cut = `Cut ${count(dropped.sentences, "sentence")}${key.length > 0 ? ` (${key.join(", ")})` : ""}. `;
  return `${dropped.sentences > 0 ? cut : ""}${describeCost(cost)}${id ? ` Saved as ${shortId(id)}.` : ""}`;
}

function saveHandOff(text: string, { store, workspace, author }: Context): string {
  const { fields } = admit({ text, author, tags: ["hand-off"] });
  const project = workspace.ensureProject().seq;
  const checkout = workspace.checkout();
  const head = checkout && readHead(checkout);
  const { entry } = saveNote(store, {
    ...fields,
    kind: "diary",
    project,
    branch: head?.branch,
    git_commit: head?.commit,
  });
  return entry.id;
}
