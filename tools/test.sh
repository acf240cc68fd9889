#!/usr/bin/env bash
# With no argument: sets the machine up, then runs the type checker, the linter and all tests, and checks line coverage.
# With arguments, which go to jest: builds if a source has changed, and runs only those tests.
set -euo pipefail
cd "$(dirname "$0")/.."

actionlint=$PWD/node_modules/.cache/actionlint
gitlab=$PWD/node_modules/.cache/gitlab-ci-local
export PATH="$PWD/node_modules/.bin:$PATH:$actionlint/bin:$gitlab/node_modules/.bin"

set_up() {
  tools/setup.sh chromium=chromium nginx=nginx-light python3=python3 make=make curl=curl openssl=openssl ip=iproute2 alr=alire rsync=rsync
  # Debian builds AUnit for its default compiler, and would install that in the place of another.
  # Without it, the tests of the driver aunit are skipped.
  if [ ! -e /usr/share/gpr/aunit.gpr ] && dpkg -s gnat >/dev/null 2>&1; then
    tools/setup.sh '/usr/share/gpr/aunit.gpr=^libaunit[0-9]*-dev$'
  fi
  # Debian has no actionlint. Without it, the one test that needs it is skipped.
  if ! command -v actionlint >/dev/null && [ ! -d "$actionlint" ] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$actionlint" -c conda-forge actionlint || true
  fi
  # Its newest releases need Node 22. It lies apart so that its 117 packages stay out of our lock file.
  [ -d "$gitlab/node_modules" ] || npm install --silent --ignore-scripts --prefix "$gitlab" gitlab-ci-local@4.63.0
}

if [ $# -gt 0 ]; then
  built=dist/bundle/plugin.js
  if [ ! -e node_modules/.bin/run-tests ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
    set_up
  elif [ ! -e $built ] || [ -n "$(find tools/src libs/keeper tools/bundle.js package.json tsconfig.json -newer $built)" ]; then
    npm run --silent build
  fi
  exec npm run --silent jest -- "$@"
fi

set_up
npm run --silent lint
rm -rf coverage
NODE_V8_COVERAGE=$PWD/coverage/v8 npm run --silent jest
node tools/line-coverage.js coverage/v8
rm -rf coverage/v8
