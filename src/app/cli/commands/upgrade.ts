import { z } from "zod";
import { UserError } from "../../../base/errors.ts";
import { VERSION } from "../../../base/self.ts";
import { defineCommand } from "../command.ts";
import { messages, print, showProgress } from "../terminal.ts";

/** Defined by the build: the URL at which later releases are published. Empty unless this is a release build. */
declare const STAMPED_URL: string;

export const command = defineCommand({
  name: "upgrade",
  description: "Replace this executable with the latest release. Nothing else ever looks for one.",
  examples: ["upgrade", "upgrade --check"],
  input: z.object({
    check: z.boolean().default(false).describe("Only say whether there is a newer release."),
    force: z.boolean().default(false).describe("Install the release even if it is not newer."),
  }),

  async run({ check, force }, { settings, json }) {
    const { packageManager } = await import("../../upgrade/package-manager.ts");
    const manager = packageManager();
    const address = Bun.isStandaloneExecutable && (settings.release_url || STAMPED_URL);
    if (manager && !(check && address)) {
      throw new UserError(`This Moorline came from ${manager.name}, so it does not replace itself. ${manager.advice}`);
    }
    if (!address) {
      throw new UserError(
        "This Moorline was built from source. Pull its clone and run ./install.sh again, " +
          "or give the built executable a release's address in MOORLINE_RELEASE_URL.",
      );
    }
    const { installRelease, releasedVersion } = await import("../../upgrade/upgrade.ts");
    const latest = await releasedVersion(address);
    const newer = Bun.semver.order(latest, VERSION) > 0;
    const upgraded = !check && (newer || force);
    if (upgraded) {
      const progress = (bytes: number): void => showProgress(`Downloading ${latest}: ${Math.round(bytes / 1e6)} MB`);
      await installRelease(address, latest, process.execPath, progress);
      messages.info(`Replaced ${VERSION} with ${latest} in ${process.execPath}.`);
      messages.info("Run `moorline setup` to bring the skills and hooks up to date, and restart your agents.");
    } else if (newer)
      messages.info(
        `${latest} is out, and this is ${VERSION}. ${manager?.advice ?? "Run `moorline upgrade` to install it."}`,
      );
    else messages.info(`${VERSION} is up to date${latest === VERSION ? "" : `; the release is ${latest}`}.`);
    if (json) await print(JSON.stringify({ version: VERSION, latest, newer, upgraded }));
  },
});
