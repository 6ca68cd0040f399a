#!/bin/sh
# Builds Moorline from this clone, installs it and sets it up. Arguments go to `moorline setup`.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
bin=${MOORLINE_BIN:-$HOME/.local/bin}

for argument in "$@"; do
  case "$argument" in
    -h | --help)
      echo "Usage: ./install.sh [options of moorline setup, such as --yes, --client NAME or --model-from DIR]"
      echo "Builds Moorline, installs it to $bin (or \$MOORLINE_BIN), runs setup and then a self-test."
      exit
      ;;
  esac
done

bun_folder=$("$root/scripts/get-bun.sh")
echo "Building Moorline" >&2
(
  cd "$root"
  PATH="$bun_folder:$PATH"
  bun install --frozen-lockfile
  bun run build
) >&2

# Copying beside the destination and renaming leaves running servers and hooks undisturbed.
mkdir -p "$bin"
draft="$bin/.moorline.$$"
trap 'rm -f "$draft"' EXIT
cp "$root/dist/moorline" "$draft"
mv -f "$draft" "$bin/moorline"
echo "Installed $bin/moorline" >&2

status=0
"$bin/moorline" setup "$@" || status=$?

case ":$PATH:" in
  *":$bin:"* | *":$bin/:"*) ;;
  *)
    echo "$bin is not on your PATH. Agents do not need it there, but to type \`moorline\` add this to your shell's profile:" >&2
    echo "  export PATH=\"$bin:\$PATH\"" >&2
    ;;
esac

if [ "$status" -ne 0 ]; then
  echo "Setup did not finish. Deal with what it reported, then run: $bin/moorline setup" >&2
  exit "$status"
fi
"$bin/moorline" self-test
