import type { Checkout } from "../../store/projects/checkout.ts";
import { gitInvocation } from "../../store/projects/git.ts";

// Callers use only git's plumbing commands, which run no filter or textconv that a repository's own config names.

const GIT_LIMIT_MS = 10_000;

/** Git's output, or nothing if it fails. It does not block, since the worker has queries to answer meanwhile. */
export async function gitBytes({ root }: Checkout, args: string[], input = ""): Promise<Buffer | undefined> {
  if (!Bun.which("git")) return undefined;
  const child = Bun.spawn({
    ...gitInvocation(root, ["--literal-pathspecs", ...args]),
    stdin: input ? Buffer.from(input) : "ignore",
    stderr: "ignore",
    timeout: GIT_LIMIT_MS,
  });
  const [output, code] = await Promise.all([new Response(child.stdout).arrayBuffer(), child.exited]);
  // These exit 1 when nothing matches.
  const isSearch = args[0] === "grep" || args[1] === "check-ignore";
  return code === 0 || (code === 1 && isSearch) ? Buffer.from(output) : undefined;
}

/** Git's output by line, or by NUL after `-z`. */
export async function gitList(checkout: Checkout, args: string[], input?: string): Promise<string[] | undefined> {
  const output = await gitBytes(checkout, args, input);
  return output
    ?.toString()
    .split(args.includes("-z") ? "\0" : "\n")
    .filter(Boolean);
}
