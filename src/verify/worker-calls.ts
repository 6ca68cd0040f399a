import { entriesBySeq } from "../memory/lookup.ts";
import type { Checkout } from "../project/checkout.ts";
import type { Store } from "../store/store.ts";
import { examine } from "./examine.ts";
import { WorkingTree } from "./tree.ts";
import type { Verdict } from "./verdict.ts";

export interface ExamineRequest {
  seqs: number[];
  checkout: Checkout;
}

export function verifyCalls(store: Store): Record<string, (request: never) => unknown> {
  return {
    async examine({ seqs, checkout }: ExamineRequest): Promise<[number, Verdict][]> {
      const tree = new WorkingTree(checkout);
      const verdicts: [number, Verdict][] = [];
      for (const entry of entriesBySeq(store, seqs)) {
        verdicts.push([entry.seq, await examine(store, entry, tree)]);
      }
      return verdicts;
    },
  };
}
