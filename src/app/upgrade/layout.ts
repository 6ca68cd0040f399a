// What lies at a release's address. install.sh knows the same names.

export const TARGETS = ["linux-x64", "darwin-arm64"];
export const SUMS_FILE = "SHA256SUMS";
export const VERSION_FILE = "VERSION";

/** The one folder in a target's archive. */
export function folderOf(target: string): string {
  return `moorline-${target}`;
}

/** It has no version in it, so that the address of the latest release never changes. */
export function archiveOf(target: string): string {
  return `${folderOf(target)}.tar.gz`;
}

/** The sums come from the same place as the archive, so nobody in between may be able to change both. */
export function isSafeAddress(address: string): boolean {
  const { protocol, hostname } = URL.parse(address) ?? {};
  const isLoopback = hostname === "127.0.0.1" || hostname === "localhost";
  return protocol === "https:" || protocol === "file:" || (protocol === "http:" && isLoopback);
}
