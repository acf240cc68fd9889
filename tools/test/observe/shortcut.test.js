import { runProcess } from '#src/process/run-process.js';
import { keeperFiles } from '#src/process/keeper-files.js';
import { tempFolder } from '../support/folders.js';

test('a tool that reports its own looks gives the events of one that stops at each', async () => {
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
  expect(reported).toEqual(await eventsOf(true));
  for (const header of ['near.h', 'far.h', 'linked.h'])
    expect(reported).toContainEqual(expect.stringMatching(new RegExp(`^reads ${outside}/.*${header} \\d`)));
});
