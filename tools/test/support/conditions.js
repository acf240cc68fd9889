import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { repository } from './folders.js';

/** Other people's test data, which a clone does not have. */
export const sharedData = join(repository, '../shared/data');

export const which = (tool) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, tool))
    .find(existsSync);

/** `test`, or `test.skip` where the data or the real tool is absent. */
export const testWithSharedData = (...args) => (existsSync(sharedData) ? test : test.skip)(...args);
export const testWithTool = (tool) => (which(tool) ? test : test.skip);

/** `test`, or `test.skip` where Debian's AUnit is not installed. */
export const testWithAunit = (...args) => (existsSync('/usr/share/gpr/aunit.gpr') ? test : test.skip)(...args);

/** `test`, or `test.skip` where the compiler is older than this release. */
export const testFromGnat = (release) =>
  parseInt(execFileSync('gcc', ['-dumpversion'], { encoding: 'utf8' })) >= release ? test : test.skip;
