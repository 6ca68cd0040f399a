// Has a language model check a note's statements against the code it cites. A parser can only tell that code changed.
import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { contentHash } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import { anchorFor } from "../../knowledge/claims/anchoring/anchor-note.ts";
import { lastPart, type Target } from "../../knowledge/claims/claim.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import { redactKeepingLines } from "../../knowledge/code/analyse-file.ts";
import { skipReasonByContent, skipReasonByName } from "../../knowledge/code/file-rules.ts";
import { readTreeFile } from "../../knowledge/code/files.ts";
import { completeJson } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import { ModelFailure, UnusableReply } from "../../models/llm/provider.ts";
import { requireRoute, routeName } from "../../models/llm/routes.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { hasEntry } from "../../store/entries/lookup.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { raiseFinding } from "./findings.ts";
import { lastModelInput, recordModelInput } from "./model-inputs.ts";

const MOST = { files: 6, codeChars: 36_000, noteChars: 12_000, findings: 5, findingChars: 400 };

const TASK = `Compare a note about a software project with the code that it cites. Report only statements of the note that
the code shown proves wrong: no omissions, no matters of style, nothing that the code does not settle.
Reply with JSON alone: {"findings": [{"quote": "the note's exact words", "problem": "what the code does instead"}]}.
If the note holds, the list is empty.`;
const REPLY = z.object({ findings: z.array(z.object({ quote: z.string(), problem: z.string() })) });

export interface Audit {
  /** How many notes the model read. One whose text and code are as at the last audit is not read again. */
  audited: number;
  problems: string[];
}

export async function auditNotes(
  notes: Entry[],
  payer: Payer & { checkout: Checkout },
  onProgress: (done: number) => void,
): Promise<Audit> {
  const { store, settings, checkout } = payer;
  const audit: Audit = { audited: 0, problems: [] };
  // Files that git or .moorlineignore ignores are not listed, so they are never sent to a model.
  const listed = new Set(await new WorkingTree(checkout).files());
  for (const [done, note] of notes.entries()) {
    const targets = (await anchorFor(store, note, checkout)).claims.flatMap((claim) => claim.targets);
    const code = codeOf(
      targets.filter(({ path }) => listed.has(path)),
      checkout,
    );
    const prompt = `The note:\n${fence(clip(note.text, MOST.noteChars))}\n\nThe code:\n${fence(code)}`;
    if (!code || lastModelInput(store, note, "audit") === contentHash(prompt)) continue;
    onProgress(done);
    try {
      const { findings } = await completeJson("answer", { system: TASK, prompt }, REPLY, payer);
      const model = routeName(requireRoute("answer", settings));
      const tidy = (text: string): string => clip(oneLine(text), MOST.findingChars);
      // A finding on words that the note does not have is the model's own mistake.
      const quoted = findings.filter(({ quote }) => oneLine(quote) && oneLine(note.text).includes(oneLine(quote)));
      store.write(() => {
        if (!hasEntry(store, note.id)) return;
        for (const { quote, problem } of quoted.slice(0, MOST.findings)) {
          raiseFinding(store, note, { quote: tidy(quote), problem: tidy(problem), model });
        }
        recordModelInput(store, note, "audit", contentHash(prompt));
      });
      audit.audited++;
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      if (!audit.problems.includes(error.message)) audit.problems.push(error.message);
      if (!(error instanceof UnusableReply)) break;
    }
  }
  return audit;
}

/** The cited files' text, redacted. A long file is cut to an excerpt that starts a little before the cited symbol. */
function codeOf(targets: Target[], { root }: Checkout): string {
  const files = [...Map.groupBy(targets, ({ path }) => path)].slice(0, MOST.files);
  const each = Math.floor(MOST.codeChars / files.length);
  const parts = files.flatMap(([path, own]) => {
    const bytes = skipReasonByName(path) ? undefined : readTreeFile(root, path);
    if (!bytes || skipReasonByContent(path, bytes)) return [];
    const text = redactKeepingLines(new TextDecoder().decode(bytes));
    const name = lastPart(own.find(({ symbol }) => symbol)?.symbol ?? "");
    const start = Math.max(Math.min(text.indexOf(name) - Math.floor(each / 8), text.length - each), 0);
    return `${path}${text.length > each ? " (in part)" : ""}:\n${text.slice(start, start + each).toWellFormed()}`;
  });
  return parts.join("\n\n");
}
