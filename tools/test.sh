#!/usr/bin/env bash
# Sets the machine up, then runs the type checker, the linter and the tests. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh chromium=chromium nginx=nginx-light python3=python3 make=make curl=curl openssl=openssl ip=iproute2
# Debian has no actionlint. Without it, the one test that needs it is skipped.
actionlint=$PWD/node_modules/.cache/actionlint
if ! command -v actionlint >/dev/null && [ ! -d "$actionlint" ] && command -v micromamba >/dev/null; then
  micromamba create -q -y -p "$actionlint" -c conda-forge actionlint || true
fi
export PATH="$PWD/node_modules/.bin:$PATH:$actionlint/bin"
npm run --silent lint

node tools/bundle.js --thin
trap 'node tools/bundle.js' EXIT
if [ $# -gt 0 ]; then npm run --silent jest -- "$@"; else c8 npm run --silent jest; fi
