#!/bin/sh
# Installs what the tests need, builds, then runs lint, types and tests. Arguments go to `bun test`.
set -eu

cd "$(dirname "$0")/.."
bun_folder=$(scripts/get-bun.sh)
PATH="$bun_folder:$PATH"

bun install --frozen-lockfile
bun run build
exec bun scripts/run-checks.ts "$@"
