export const TOOL_SETS = ["collab", "maintenance"] as const;

const ANY_SET = `(?:${TOOL_SETS.join("|")})`;
const TOOLS_FLAG = new RegExp(` --tools[ =]${ANY_SET}(?:,${ANY_SET})*`, "g");

/** The tool sets that a valid `serve` command line asks for. Undefined for any other line, which is left to the CLI. */
export function toolSetsAskedBy(args: string[]): string[] | undefined {
  const line = args.join(" ");
  return line.replace(TOOLS_FLAG, "") === "serve" ? TOOL_SETS.filter((set) => line.includes(set)) : undefined;
}
