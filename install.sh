#!/bin/sh
# Installs Moorline and sets it up: from a release when piped from curl, or by building the clone that it stands in.
# The braces make the shell read the whole script first, so one that was cut off does nothing.
{
  set -eu

  # scripts/release.ts fills this in.
  stamped_url=''
  bin=${MOORLINE_BIN:-$HOME/.local/bin}

  usage() {
    cat <<EOF
Usage: install.sh [options of moorline setup, such as --yes, --client NAME or --model-from DIR]
Installs Moorline to $bin, runs setup and then a self-test.

  MOORLINE_BIN          the folder to install to
  MOORLINE_RELEASE_URL  download the release at this address
  MOORLINE_GIT_URL      clone this repository and build it
EOF
  }

  say() { printf '%s\n' "$1" >&2; }

  fail() {
    say "$1"
    exit 1
  }

  platform() {
    case "$(uname -sm)" in
      "Linux x86_64") echo linux-x64 ;;
      "Darwin arm64") echo darwin-arm64 ;;
      *) fail "Releases are for Linux x64 and macOS arm64, and this is $(uname -sm). On Linux arm64, build a clone." ;;
    esac
  }

  # The sums come from the same place as the archive, so nobody in between may be able to change both.
  protocols_for() {
    host=${1#*://}
    case "${1%%://*} ${host%%/*}" in
      "https "*) echo https ;;
      "file "*) echo file ;;
      *@*) return 1 ;;
      "http 127.0.0.1" | "http 127.0.0.1:"* | "http localhost" | "http localhost:"*) echo http,https ;;
      *) return 1 ;;
    esac
  }

  sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
  }

  download() {
    url=${1%/}
    name=moorline-$(platform)
    protocols=$(protocols_for "$url") || fail "A release's address must be https, a file:// folder or on this machine."
    progress=--silent
    [ ! -t 2 ] || progress=--progress-bar
    say "Downloading $name.tar.gz"
    for file in SHA256SUMS "$name.tar.gz"; do
      curl --fail --location --show-error "$progress" --proto "=$protocols" --connect-timeout 30 --speed-time 60 \
        --output "$work/$file" "$url/$file" || fail "Could not download $file, so nothing was installed. Try again."
    done
    grep -q "^$(sha256 <"$work/$name.tar.gz")  $name.tar.gz" "$work/SHA256SUMS" ||
      fail "$name.tar.gz does not match its SHA-256 sum, so nothing was installed. Try again."
    executable=$work/moorline
    tar -xzOf "$work/$name.tar.gz" "$name/moorline" >"$executable" || fail "$name.tar.gz could not be unpacked."
  }

  build() {
    bun_folder=$("$1/scripts/get-bun.sh")
    say "Building Moorline"
    (cd "$1" && "$bun_folder/bun" install --frozen-lockfile && PATH="$bun_folder:$PATH" bun run build) >&2
    executable=$1/dist/moorline
  }

  obtain() {
    here=$(dirname "$0")
    if [ -n "${MOORLINE_RELEASE_URL:-}" ]; then
      download "$MOORLINE_RELEASE_URL"
    elif [ -n "${MOORLINE_GIT_URL:-}" ]; then
      git clone --quiet -- "$MOORLINE_GIT_URL" "$work/clone" || fail "Could not clone the repository in MOORLINE_GIT_URL."
      build "$work/clone"
    elif [ -n "$stamped_url" ]; then
      download "$stamped_url"
    # In a pipe, $0 is the shell, and the current folder is nobody's choice of source.
    elif [ "${0##*/}" = install.sh ] && [ -f "$here/scripts/get-bun.sh" ]; then
      build "$(cd "$here" && pwd)"
    else
      fail "This script is not from a release. Run it in a clone, or set MOORLINE_RELEASE_URL or MOORLINE_GIT_URL."
    fi
  }

  # Copying beside the destination and renaming leaves running servers and hooks undisturbed.
  put_in_place() {
    [ ! -d "$bin/moorline" ] || fail "$bin/moorline is a folder. Move it, or name another place in MOORLINE_BIN."
    { mkdir -p "$bin" && cp "$executable" "$draft" && chmod 755 "$draft"; } ||
      fail "Could not write to $bin. Name a folder of your own in MOORLINE_BIN."
    version=$("$draft" --version) || fail "The executable does not run here, so nothing was installed. It needs glibc, or macOS 13 or later."
    mv -f "$draft" "$bin/moorline"
    say "Installed Moorline $version as $bin/moorline"
  }

  explain_path() {
    case ":$PATH:" in
      *":$bin:"* | *":$bin/:"*) return ;;
    esac
    say "$bin is not on your PATH. Agents do not need it there, but to type \`moorline\` add this to your shell's profile:"
    case "${SHELL:-}" in
      */fish) say "  fish_add_path \"$bin\"" ;;
      *) say "  export PATH=\"$bin:\$PATH\"" ;;
    esac
  }

  for argument in "$@"; do
    case "$argument" in
      -h | --help) usage && exit ;;
    esac
  done
  case "$bin" in
    /*) ;;
    *) bin=$PWD/$bin ;;
  esac

  work=$(mktemp -d)
  draft=$bin/.moorline.$$
  trap 'rm -rf "$work" "$draft"' EXIT
  trap 'exit 1' HUP INT TERM

  obtain
  put_in_place

  # In a pipe stdin is this script, so setup's questions are answered on the terminal that shows its messages.
  answers=0
  [ -t 0 ] || [ ! -t 2 ] || answers=2
  status=0
  "$bin/moorline" setup "$@" <&"$answers" || status=$?
  explain_path
  if [ "$status" -ne 0 ]; then
    say "Setup did not finish. Deal with what it reported, then run: $bin/moorline setup"
    exit "$status"
  fi
  "$bin/moorline" self-test
}
