export const TOOL_SETS = ["collab", "maintenance"] as const;

const ANY_SET = `(?:${TOOL_SETS.join("|")})`;
const TOOLS_FLAG = new RegExp(` --tools[ =]${ANY_SET}(?:,${ANY_SET})*`, "g");

/** The sets that a correct `serve` line asks for. Any other line is left to the CLI, which explains what is wrong. */
export function toolSetsAskedBy(args: string[]): string[] | undefined {
  const line = args.join(" ");
  return line.replace(TOOLS_FLAG, "") === "serve" ? TOOL_SETS.filter((set) => line.includes(set)) : undefined;
}
