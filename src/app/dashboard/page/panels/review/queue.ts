import type { LineFinding } from "../../../../../knowledge/claims/instructions/finding.ts";
import type { FindingView, ProposalView } from "../../../../../operations/assist/opinions.ts";
import type { ConflictPair } from "../../../../../operations/claims/review.ts";
import type { EditableView } from "../../../../../operations/view.ts";
import type { ResultOf } from "../../core/api.ts";

/** An item of the Review queue. Exactly one of the optional fields is set. */
export interface Item {
  key: string;
  note?: EditableView;
  pair?: ConflictPair;
  finding?: FindingView;
  proposal?: ProposalView;
  instruction?: LineFinding;
}

/** How the key of an instruction file's line begins. */
export const LINE_KEY = "line-";

export const CATEGORY_LABELS = {
  contradicted: "Contradicted",
  stale: "Stale",
  conflicts: "Conflicts",
  instructions: "Instructions",
  findings: "Doubted",
  proposed: "Proposed",
};
export type Category = keyof typeof CATEGORY_LABELS;

/** The items to review, the most serious category first. */
export function queueOf(
  { contradicted, stale, conflicts, findings, proposed }: ResultOf<"review">,
  instructions: LineFinding[],
  only?: Category,
): Item[] {
  const ofNote = (note: EditableView): Item => ({ key: note.id, note });
  const categories: Record<Category, Item[]> = {
    contradicted: contradicted.map(ofNote),
    stale: stale.map(ofNote),
    conflicts: conflicts.map((pair) => ({ key: `${pair.older.id}-${pair.newer.id}`, pair })),
    instructions: instructions.map((instruction, index) => ({ key: LINE_KEY + index, instruction })),
    findings: findings.map((finding) => ({ key: finding.id, finding })),
    proposed: proposed.map((proposal) => ({ key: proposal.id, proposal })),
  };
  return only ? categories[only] : Object.values(categories).flat();
}
