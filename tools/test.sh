#!/usr/bin/env bash
# Sets the machine up, then runs the type checker, the linter and the tests. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh chromium=chromium nginx=nginx-light python3=python3 make=make
export PATH="$PWD/node_modules/.bin:$PATH"
npm run --silent lint

node tools/bundle.js --thin
trap 'node tools/bundle.js' EXIT
if [ $# -gt 0 ]; then npm run --silent jest -- "$@"; else c8 npm run --silent jest; fi
