import { conversationOfShell, isAgentsShell } from "../agents/caller.ts";
import { mapStrings } from "../agents/transcripts/json.ts";
import { withoutFenced } from "../base/fence.ts";
import { splitPrivate } from "../base/redact/private.ts";
import { redactSecrets } from "../base/redact/secrets.ts";
import { valuesInWords } from "../knowledge/sessions/hidden/learn.ts";
import { hiddenInRunning } from "../knowledge/sessions/hidden/running.ts";
import { HiddenValues } from "../knowledge/sessions/hidden/values.ts";
import type { Context, Operation } from "./operation.ts";

/** The inputs whose text an operation stores. */
const TEXT_INPUTS = "text topic tags key area source verify subject predicate object reason task".split(" ");

/**
 * Runs an operation that stores text. First it removes from the input any repeat of a secret or private value that
 * appears in that input or in a running conversation.
 */
export async function runWithoutHidden(
  operation: Operation,
  input: Record<string, unknown>,
  context: Context,
): Promise<unknown> {
  // Only `verify with` stores its `command`. Other operations use that input just for a lookup.
  const names = operation.name === "verify with" ? ["command"] : TEXT_INPUTS;
  const texts = Object.fromEntries(names.flatMap((name) => (input[name] === undefined ? [] : [[name, input[name]]])));
  if (Object.keys(texts).length === 0) return operation.run(input, context);

  const hidden = await hiddenFromCaller(context);
  for (const text of Object.values(texts).flat()) hidden.add(valuesInWords(withoutFenced(String(text))));
  if (hidden.size === 0) return operation.run(input, context);

  const removed = new Set<string>();
  const kept = mapStrings(texts, (given) => {
    // Remove private spans and secrets first, since removing repeats could break the markers that identify them.
    const { open, spans } = splitPrivate(withoutFenced(given));
    const { text, found } = redactSecrets(open);
    const withoutRepeats = hidden.hide(text);
    if (withoutRepeats === text) return given;
    for (const kind of [...found, ...(spans.length > 0 ? ["private"] : []), "repeat"]) removed.add(kind);
    return withoutRepeats;
  }) as Record<string, unknown>;
  const result = await operation.run({ ...input, ...kept }, context);
  const reported = (result as { redacted?: unknown } | undefined)?.redacted;
  if (Array.isArray(reported)) reported.push(...removed.difference(new Set(reported)));
  return result;
}

/**
 * The hidden values of running conversations. Only secrets count when a person is the caller, since their text may
 * share a word with a private span by chance.
 */
async function hiddenFromCaller({ store, settings, author, cwd }: Context): Promise<HiddenValues> {
  const named = conversationOfShell();
  const hidden = new HiddenValues(await hiddenInRunning(store, settings, { cwd, named }));
  return author === "dashboard" || (author === "cli" && !isAgentsShell()) ? hidden.secrets() : hidden;
}
