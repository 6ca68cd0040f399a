// What `setup --collab` gives a client: the tools, and for an agent the command, the skills and a reviewer.
import collab from "../../../assets/collab/collab.md" with { type: "text" };
import finish from "../../../assets/collab/finish.md" with { type: "text" };
import implement from "../../../assets/collab/implement.md" with { type: "text" };
import plan from "../../../assets/collab/plan.md" with { type: "text" };
import review from "../../../assets/collab/review.md" with { type: "text" };
import instructions from "../../../assets/collab/reviewer.md" with { type: "text" };
import worktree from "../../../assets/collab/worktree.md" with { type: "text" };
import type { SkillSetup } from "../profile.ts";
import type { Texts } from "./skill.ts";

const SKILLS = { collab, plan, worktree, implement, review, finish };

const REVIEWER = {
  name: "moorline-reviewer",
  description: "Reads a range of commits with fresh eyes and reports the faults in it. Changes nothing.",
  instructions,
};

export function collabKit({ reviewerFile }: SkillSetup): Texts {
  const skills = Object.entries(SKILLS).map(([skill, text]) => [`skills/moorline-${skill}/SKILL.md`, text]);
  return Object.fromEntries(reviewerFile ? [...skills, reviewerFile(REVIEWER)] : skills);
}

/**
 * Adds `collab` to the `--tools` option of `serve`, or removes it, and keeps any other tool set that the user named.
 */
export function withCollabTools(options: string[], isWanted: boolean): string[] {
  const words = options.flatMap((word) => (word.startsWith("--tools=") ? word.split("=") : word));
  const isSetList = (index: number): boolean => words[index - 1] === "--tools";
  const sets = words.filter((_, index) => isSetList(index)).flatMap((list) => list.split(","));
  if (sets.includes("collab") === isWanted) return options;
  const wanted = isWanted ? [...sets, "collab"] : sets.filter((set) => set !== "collab");
  const others = words.filter((word, index) => word !== "--tools" && !isSetList(index));
  return wanted.length > 0 ? [...others, "--tools", wanted.join(",")] : others;
}
