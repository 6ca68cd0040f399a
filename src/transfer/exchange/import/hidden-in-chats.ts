import { withoutFenced } from "../../../base/fence.ts";
import { dropOldWords, sweepEverywhere } from "../../../knowledge/sessions/hidden/everywhere.ts";
import { withoutHidden } from "../../../knowledge/sessions/hidden/hide.ts";
import { valuesInWords } from "../../../knowledge/sessions/hidden/learn.ts";
import { archiveFormatOf, sweepConversation } from "../../../knowledge/sessions/hidden/sweep.ts";
import { HiddenValues } from "../../../knowledge/sessions/hidden/values.ts";
import type { Store } from "../../../store/db/store.ts";
import type { ImportRecord } from "../import-record.ts";
import type { Incoming } from "./prepare.ts";

/** The secrets and private words of each conversation in one import, so that none of its turns repeats them. */
export class HiddenInChats {
  readonly #bySession = new Map<string, HiddenValues>();

  learn(record: ImportRecord): void {
    if (record.type !== "entry" || !record.session) return;
    const values = valuesInWords(withoutFenced(record.text));
    if (values.length === 0) return;
    this.#bySession.getOrInsertComputed(record.session, () => new HiddenValues()).add(values);
  }

  hide(incoming: Incoming): Incoming {
    const hidden = this.#bySession.get(incoming.draft.session ?? "");
    if (!hidden) return incoming;
    const revisions = incoming.revisions.map((each) => ({ ...each, content: withoutHidden(each.content, hidden) }));
    return { ...incoming, draft: withoutHidden(incoming.draft, hidden), revisions };
  }

  /** Removes the values from turns that were stored before they were found, by this import or an earlier one. */
  async sweep(store: Store): Promise<void> {
    let hasChanged = false;
    for (const [session, hidden] of this.#bySession) {
      const format = await archiveFormatOf(store, session);
      if (sweepEverywhere(store, (each) => sweepConversation(each, session, hidden, format))) hasChanged = true;
    }
    if (hasChanged) dropOldWords(store);
  }
}
