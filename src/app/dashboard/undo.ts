import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { randomId } from "../../base/ids.ts";
import { defineOperation, type Operation } from "../../operations/operation.ts";
import { REVERSALS, type Reversal, type Revert } from "./reversals.ts";

/** How many actions can be undone. Forgetting a page of shared notes takes 50, and several pages may be open. */
const MAX_UNDOS = 100;

const reverts = new Map<string, Revert>();

/** Only the dashboard has this operation: on the command line, each change has a command that reverses it. */
export const undo = defineOperation({
  name: "undo",
  description: "Take back an action of this page.",
  examples: [],
  access: "write",
  input: z.object({ ticket: z.string() }),
  async run({ ticket }, context) {
    const revert = reverts.get(ticket);
    if (!revert) throw new UserError("That can no longer be undone here. See the note's history.");
    context.store.write(() => revert(context));
    reverts.delete(ticket);
    await revert.afterwards?.(context);
    return {};
  },
  render: () => "Undone.",
});

/** Wraps an operation that can be undone. The returned ticket is valid for `undo` once the operation has run. */
export function withUndo(
  name: keyof typeof REVERSALS,
  operation: Operation,
): { operation: Operation; ticket?: string } {
  const reversal = REVERSALS[name] as Reversal<unknown, unknown> | undefined;
  if (!reversal) return { operation };
  const ticket = randomId();
  const run: Operation["run"] = async (input, context) => {
    const finish = reversal(input, context);
    const result = await operation.run(input, context);
    if (finish) reverts.set(ticket, finish(result));
    for (const oldest of [...reverts.keys()].slice(0, -MAX_UNDOS)) reverts.delete(oldest);
    return result;
  };
  return { operation: { ...operation, run }, ticket };
}
