// The names of the files at a release's address. install.sh uses the same names.

export const TARGETS = ["linux-x64", "darwin-arm64"];
export const SUMS_FILE = "SHA256SUMS";
export const VERSION_FILE = "VERSION";

/** The one folder in a target's archive. */
export function folderOf(target: string): string {
  return `moorline-${target}`;
}

/** The archive's name has no version in it, so that the address of the latest release never changes. */
export function archiveOf(target: string): string {
  return `${folderOf(target)}.tar.gz`;
}

/** Checksums come from the same address as the archive, so the connection must be one that nobody can tamper with. */
export function isSafeAddress(address: string): boolean {
  const { protocol, hostname } = URL.parse(address) ?? {};
  const isLoopback = hostname === "127.0.0.1" || hostname === "localhost";
  return protocol === "https:" || protocol === "file:" || (protocol === "http:" && isLoopback);
}
