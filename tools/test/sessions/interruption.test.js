import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { filesUnder } from '#src/files/walk.js';
import { repository, tempFolder } from '../support/folders.js';

/** Runs `code` with the process killed just before, or half-way through, its `step`th change to the disk. */
function killedAt(step, code) {
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    let left = ${step};
    for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'cpSync']) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (left-- > 0) return real(...args);
        try { if (name === 'writeFileSync') real(args[0], args[1].slice(0, 1)); } finally { process.kill(process.pid, 'SIGKILL'); }
      };
    }
    syncBuiltinESMExports();
    const load = (path) => import('${repository}/dist/' + path);
    ${code}`;
  return execa(process.execPath, ['--input-type=module', '-e', script], {
    reject: false,
    env: { NODE_V8_COVERAGE: '' },
  });
}

const contentOf = (folder) =>
  Object.fromEntries(
    filesUnder(folder).flatMap((path) =>
      /(^|\/)\./.test(path) ? [] : [[path, readFileSync(join(folder, path), 'utf8')]],
    ),
  );

const NOTES = { 'proof/sessions/NOTES.md': 'why', 'proof/sessions/b/by_hand.v': 'Qed.' };

test.each([
  [
    'an update of sessions',
    { 'proof/sessions/a/why3session.xml': 'old a', 'proof/sessions/b/why3session.xml': 'old b', ...NOTES },
    { 'proof/sessions/a/why3session.xml': 'new a', 'proof/sessions/c/why3session.xml': 'new c', ...NOTES },
    (folder) =>
      `await (await load('sessions/recorded.js')).replaceSessions('${folder}/proof/sessions', new Map([['a/why3session.xml', 'new a'], ['c/why3session.xml', 'new c']]), { dropOthers: true });`,
  ],
  [
    'a rewrite',
    { 'test.out': 'old' },
    { 'test.out': 'new' },
    (folder) =>
      `(await load('baseline/compare.js')).writeBaseline('${folder}', '${folder}', { file: 'test.out', content: 'new' });`,
  ],
])('%s that is killed at any step leaves the old files or the new ones, whole', async (_, before, after, code) => {
  for (let step = 0; ; step++) {
    const folder = tempFolder(before);
    const { signal, exitCode } = await killedAt(step, code(folder));
    expect([before, after]).toContainEqual(contentOf(folder));
    if (signal) continue;
    expect([exitCode, step > 1, contentOf(folder)]).toEqual([0, true, after]);
    break;
  }
});
