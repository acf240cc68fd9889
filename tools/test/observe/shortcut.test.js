import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { runProcess } from '#src/process/run-process.js';
import { keeperFiles } from '#src/process/keeper-files.js';
import { compileC } from '../support/c.js';
import { tempFolder } from '../support/folders.js';

test('a tool that reports its own looks gives all the events of one that stops at each', async () => {
  const deep = 'long-name/'.repeat(30);
  const outside = tempFolder({ 'include/near.h': '', [`${deep}far.h`]: '', 'linked.h': '' });
  const script = `ln -s '${outside}' link && cd '${outside}/include' && ! test -e absent &&
    gcc -pipe -I. -I'${outside}/${deep}' -I"$TMPDIR/link" "$TMPDIR/main.c" -o "$TMPDIR/main" && ls -l .. > "$TMPDIR/list"`;
  const eventsOf = async (isOwnCode) => {
    const cwd = tempFolder({ 'main.c': '#include <near.h>\n#include <far.h>\n#include <linked.h>\nint main() {}' });
    const { exitCode, events } = await runProcess({
      program: 'sh',
      args: ['-c', script],
      cwd,
      env: { PATH: process.env.PATH, TMPDIR: cwd },
      isOwnCode,
      watch: { ownFolders: [cwd, keeperFiles().folder], hasLinks: false },
    });
    expect(exitCode).toBe(0);
    const ofPaths = events.filter(({ action }) => action !== 'asks for variable');
    return ofPaths.map(({ action, stamp, subject }) => `${action} ${subject} ${stamp}`).sort();
  };
  const reported = await eventsOf(false);
  // Of a path that cannot be resolved, the shortcut reports the whole, and not the part that is absent.
  const stopped = (await eventsOf(true)).filter((event) => !/^looks at link .* -$/.test(event));
  expect(stopped.filter((event) => !reported.includes(event))).toEqual([]);
  for (const header of ['near.h', 'far.h', 'linked.h'])
    expect(reported).toContainEqual(expect.stringMatching(new RegExp(`^reads ${outside}/.*${header} \\d`)));
});

test("a tool's paths resolve as they do without the shortcut", async () => {
  const cwd = tempFolder({ 'a/b/file': '', 'b/file': '' });
  const links = { up: '..', 'a/up': '../b', 'a/b/a': join(cwd, 'a'), 'b/b': 'file', 'b/up': 'up', 'b/a': '/' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(cwd, path));
  const program = join(tempFolder(), 'resolve');
  compileC(
    program,
    '#include <stdlib.h>\nint main(int count, char **paths) { while (*++paths) puts(realpath(*paths, 0) ?: "none"); return 0; }',
  );
  const parts = fc.array(fc.constantFrom('a', 'b', 'a', 'b', 'up', 'file', '.', '..', ''), { maxLength: 5 });
  const samples = fc.sample(fc.tuple(fc.constantFrom('', `${cwd}/`, '/'), parts), { seed: 16, numRuns: 2000 });
  const args = samples.map(([start, names]) => start + names.join('/'));
  const resolved = async (watch) => (await runProcess({ program, args, cwd, env: {}, watch })).output.toString();
  const plain = await resolved(undefined);
  expect(await resolved({ ownFolders: [], hasLinks: false })).toBe(plain);
  expect(plain).toContain(`${cwd}/b/file\n`);
});
