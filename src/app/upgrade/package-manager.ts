import { messageOf } from "../../base/errors.ts";
import { isNpmCopyOlder, keepNpmCopy, NPM_COPY } from "../../base/npm-copy.ts";
import { physicalPath } from "../../base/paths.ts";
import { HOMEBREW_PREFIX, IS_IN_NPM_PACKAGE, VERSION } from "../../base/self.ts";

/** The flags with which a command promises to change nothing. */
const LOOKING = ["--version", "--help", "-h", "--dry-run", "--check"];

/** The package manager that owns this executable, if one does, and how to upgrade with it. */
export function packageManager(): { name: string; advice: string } | undefined {
  const { execPath } = process;
  if (HOMEBREW_PREFIX !== undefined) {
    return { name: "Homebrew", advice: "Run `brew upgrade moorline`, then `moorline setup`." };
  }
  if (IS_IN_NPM_PACKAGE && !execPath.includes("/_npx/")) {
    const install = "Install moorline@latest the same way, such as with `npm install --global moorline@latest`";
    return { name: "npm", advice: `${install}, then run \`moorline setup\`.` };
  }
  if (IS_IN_NPM_PACKAGE || execPath === physicalPath(NPM_COPY)) {
    return { name: "npm", advice: "Run `npx moorline@latest setup`." };
  }
  return undefined;
}

/** Brings the agents' copy up to this version before a command can migrate the store beyond it. */
export function upgradeNpmCopy(args: string[]): void {
  try {
    if (args[0] === "help" || args.some((word) => LOOKING.includes(word)) || !isNpmCopyOlder()) return;
    keepNpmCopy();
    console.error(`Your agents' copy of Moorline is now ${VERSION}. Run \`moorline setup\`, and restart them.`);
  } catch (error) {
    // The command goes on, since it may be the one that makes room, or `uninstall`.
    console.error(`moorline: ${messageOf(error)}`);
  }
}
