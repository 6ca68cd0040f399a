// The addresses that a release and the site are given, and the installer that is stamped with one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isSafeAddress } from "../../src/app/upgrade/layout.ts";

export function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

/** Checks an option's address, which may be empty, and drops its last slash. */
export function addressOption(option: string, address: string): string {
  if (address && (!isSafeAddress(address) || /['"\s]/.test(address))) {
    refuse(`${option} must be an https address with no quote or space.`);
  }
  return address.replace(/\/+$/, "");
}

/** The text of an `install.sh` that downloads the release at `url`. */
export function installer(url: string): string {
  const script = readFileSync(join(import.meta.dir, "../../install.sh"), "utf8");
  return script.replace("stamped_url=''", () => `stamped_url='${url}'`);
}
