#!/bin/sh
# Prints the folder that holds the Bun pinned in package.json, fetching it into .cache/ if PATH lacks that version.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/.*"packageManager": *"bun@\([^"]*\)".*/\1/p' "$root/package.json")
folder="$root/.cache/bun-$version"

fail() {
  echo "$1" >&2
  exit 1
}

is_pinned() {
  [ "$("$1" --version 2>/dev/null)" = "$version" ]
}

for bun in "$(command -v bun || true)" "$folder/bun"; do
  if is_pinned "$bun"; then
    dirname "$bun"
    exit
  fi
done

case "$(uname -sm)" in
  "Linux x86_64") target=bun-linux-x64 ;;
  "Linux aarch64") target=bun-linux-aarch64 ;;
  "Darwin arm64") target=bun-darwin-aarch64 ;;
  *) fail "Moorline builds on Linux (x64, arm64) and macOS (arm64), and this is $(uname -sm)." ;;
esac

echo "Fetching Bun $version into $folder" >&2
mkdir -p "$folder"
download=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
cd "$download"

# npm comes first because it checks the download and honours a configured mirror.
if command -v npm >/dev/null; then
  npm pack --loglevel=error "@oven/$target@$version" >/dev/null ||
    fail "npm could not fetch Bun. Check the network, or put Bun $version on PATH."
  tar -xzf ./*.tgz
  fetched=package/bin/bun
else
  curl -fsSL -o bun.zip "https://github.com/oven-sh/bun/releases/download/bun-v$version/$target.zip" ||
    fail "curl could not fetch Bun. Check the network, or put Bun $version on PATH."
  unzip -q bun.zip || fail "Bun could not be unpacked. Install unzip and run this again."
  fetched=$target/bun
fi

chmod +x "$fetched"
is_pinned "$fetched" || fail "The Bun that was fetched does not run here. It needs glibc, or macOS 13 or later."
mv "$fetched" "$folder/bun"
echo "$folder"
