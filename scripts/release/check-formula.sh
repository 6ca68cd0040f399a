#!/bin/sh
# Usage: scripts/release/check-formula.sh FOLDER
# Installs the release in FOLDER with the real Homebrew, tests it and removes it. It replaces an installed Moorline.
set -eu
release=$(cd "$1" && pwd)
formula=moorline/check/moorline
export HOMEBREW_NO_AUTO_UPDATE=1 HOMEBREW_NO_ANALYTICS=1

home=$(mktemp -d)
tap=$(brew --repository)/Library/Taps/moorline/homebrew-check
trap 'brew uninstall --force "$formula"; rm -rf "$home" "$tap"' EXIT

# Homebrew installs only from a tap, and the archives are not at their address yet.
mkdir -p "$tap/Formula"
sed -E "s|url \".*/|url \"file://$release/|" "$release/moorline.rb" >"$tap/Formula/moorline.rb"
brew install "$formula"

prefix=$(brew --prefix)
env -i HOME="$home" PATH=/usr/bin:/bin "$prefix/bin/moorline" setup --client codex --no-model --yes
grep -F "\"$prefix/opt/moorline/bin/moorline\"" "$home/.codex/config.toml"
env -i HOME="$home" "$prefix/bin/moorline" upgrade 2>&1 | grep -F "brew upgrade moorline"
brew test "$formula"
