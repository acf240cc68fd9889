import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { which } from './conditions.js';
import { fixtures } from './folders.js';

export const recordings = (version) => join(fixtures, `gnatprove-${version}`);

/**
 * A gnatprove that plays back what the real one of `version` did. The recording is the one named in the test's file
 * `recording`, else the one named after the test, else `proved`. A unit of a split has `<recording>--<test>`.
 * It refuses what the real one refused.
 */
export function recordedGnatprove(version, log) {
  return `#!/bin/sh
all='${recordings(version)}'
play() {
  for part in obj sparklib_obj proof; do [ ! -d "$all/$1/$part" ] || cp -R "$all/$1/$part" .; done
  cat "$all/$1/stdout.txt"; cat "$all/$1/stderr.txt" >&2; exit "$(cat "$all/$1/exit.txt")"
}
[ "$1" != --version ] || { sed "s|<prover_dir>|$(dirname "$0")|" "$all/version/stdout.txt"; exit; }
echo "$*" >> '${log}'
case "$*" in
  *--debug-disable-prover-feedback*) play upstream_build_cmd_verbatim;;
  *--debug-no-cache-output*) echo "gnatprove: unrecognized option '--debug-no-cache-output'" >&2; exit 1;;
  *--prover=*colibri*) play prover_not_installed_colibri;;
esac
name=$(basename "$PWD")
[ ! -f recording ] || name=$(cat recording)
! grep -rqs 'Add.Result.*Wide (X) - Wide (Y)' "$PWD.libraries" || name=$name-broken
[ ! -d "$all/$name--$(basename "$PWD")" ] || name=$name--$(basename "$PWD")
[ -d "$all/$name" ] || name=proved
play "$name"
`;
}

/** Puts a recorded gnatprove on a workspace's PATH, and returns what reads the command lines that it got. */
export function useRecordedGnatprove(workspace, version) {
  const log = join(workspace.base, 'gnatprove.log');
  workspace.addTools({ gnatprove: recordedGnatprove(version, log) });
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
}

/** For `describe.each`: each way to get a gnatprove, as a name and what gives it to a workspace. */
export const everyGnatprove = [
  ...[14, 16].map((version) => [
    `recorded gnatprove ${version}`,
    (workspace) => useRecordedGnatprove(workspace, version),
  ]),
  ...(which('gnatprove') ? [['real gnatprove', () => undefined]] : []),
];

/** Adds the sample of a recording as a proof test of the same name. */
export function addRecordedProof(workspace, version, recording, yaml = '', name = recording) {
  const from = join(recordings(version), recording);
  workspace.write({ [`tests/${name}/test.yaml`]: `driver: proof\n${yaml}`, [`tests/${name}/recording`]: recording });
  for (const file of readdirSync(from).filter((each) => /\.(ad[sb]|gpr)$/.test(each))) {
    cpSync(join(from, file), workspace.path('tests', name, file));
  }
  if (existsSync(join(from, 'before')))
    cpSync(join(from, 'before'), workspace.path('tests', name), { recursive: true });
}

/** The messages of a recording, whichever stream its release uses. */
export const recordedOutput = (version, recording) =>
  ['stdout', 'stderr']
    .map((stream) => readFileSync(join(recordings(version), recording, `${stream}.txt`), 'utf8'))
    .join('');

/** A script that runs `before`, then the real tool. */
export const wrapped = (tool, before = '') => `#!/bin/sh\n${before}\nexec '${which(tool)}' "$@"\n`;

/** An exec test whose program is a shell script, for a test of how processes are run. */
export function scriptTest(name, script, yaml = '') {
  return {
    [`tests/${name}/test.yaml`]: `driver: exec\nruns: [{project: none.gpr, binary: run.sh}]\n${yaml}`,
    [`tests/${name}/none.gpr`]: 'abstract project None is end None;\n',
    [`tests/${name}/run.sh`]: `#!/bin/sh\n${script}\n`,
  };
}
