import { execa } from 'execa';
import { tempFolder } from '../../support/folders.js';
import { FEATURES, randomWorkspace } from './support/random-workspace.js';

test('a seed always gives the same workspace, and another seed gives another', () => {
  expect(randomWorkspace(7)).toEqual(randomWorkspace(7));
  expect(randomWorkspace(7).files).not.toEqual(randomWorkspace(8).files);
});

test('every feature occurs within the first 20 seeds', () => {
  const seen = Array.from({ length: 20 }, (_, index) => randomWorkspace(index + 1).features).flat();
  expect(FEATURES.filter((feature) => !seen.includes(feature))).toEqual([]);
});

test.each([1, 2, 3, 4])('workspace %i compiles', async (seed) => {
  const { files, plainFiles, library, client = library } = randomWorkspace(seed);
  const cwd = tempFolder({ ...files, ...plainFiles });
  const built = await execa('gprbuild', ['-q', '-p', '-c', '-U', '-P', client.project], { cwd, reject: false });
  expect(built).toMatchObject({ exitCode: 0, stderr: '' });
});
