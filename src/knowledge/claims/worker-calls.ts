import type { Environment } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { underGitConfig } from "../../store/projects/git-config.ts";
import { type ExamineRequest, examineAll } from "./checking/full-check.ts";
import { WorkingTree } from "./tree.ts";
import type { Verdict } from "./verdict.ts";

export interface ClaimCalls {
  /** The full check of entries against a checkout, with the parser and git. Gives each one's `seq` and verdict. */
  examine(request: ExamineRequest & { checkout: Checkout; gitConfig: Environment }): Promise<[number, Verdict][]>;
}

export function claimCalls(store: Store): ClaimCalls {
  return {
    examine: (request) =>
      underGitConfig(request.gitConfig, () => examineAll(store, new WorkingTree(request.checkout), request)),
  };
}
