#!/bin/sh
# Installs what the tests need, builds, then runs lint, types and tests. Arguments go to `bun test`.
set -eu

cd "$(dirname "$0")/.."
bun_folder=$(scripts/get-bun.sh)
PATH="$bun_folder:$PATH"

# The dashboard's tests drive a browser, and are skipped without one. Only root is given one unasked.
if [ -z "${MOORLINE_TEST_BROWSER:-}" ] && ! command -v chromium >/dev/null; then
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
  else
    echo "For the dashboard's tests, install chromium or name a Chrome in MOORLINE_TEST_BROWSER." >&2
  fi
fi

bun install --frozen-lockfile
bun run build
exec bun scripts/run-checks.ts "$@"
