#!/usr/bin/env bash
# Prepares a fresh Debian or Ubuntu machine, then builds the plugin. It needs Node 20.19, 22.12 or later.
# Arguments name more to install, as program=package or /path/of/a/file=package.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
for pair in gnatmake=gnat gprbuild=gprbuild why3=why3 z3=z3 git=git "$@"; do
  command -v "${pair%=*}" >/dev/null || [[ $pair = /* && -e ${pair%=*} ]] || missing+=("${pair#*=}")
done
if [ ${#missing[@]} -gt 0 ]; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  # An unrelated package source that is down must not stop us.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" apt-get install -y -qq "${missing[@]}"
fi

if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --ignore-scripts
fi
npm run --silent build
# Links the plugin's own commands, which did not exist before the build.
[ -e node_modules/.bin/run-tests ] || npm rebuild --ignore-scripts nx-ada >/dev/null
