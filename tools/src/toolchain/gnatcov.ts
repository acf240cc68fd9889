import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { filesOfParts, firstLine } from './probing.js';
import type { ToolSpec } from './toolbox.js';

export interface GnatcovFacts {
  /** The year of the latest Ada that it can write. */
  latestAda: 2012 | 2022;
}

/** The program on PATH only starts another, which works with the sources of the runtime beside it. */
const PARTS = ['libexec/gnatcoverage', 'share/gnatcoverage/gnatcov_rts'];

export const gnatcov: ToolSpec<GnatcovFacts> = {
  name: 'gnatcov',
  companions: [],
  install: 'run "alr install gnatcov"',
  async probe({ path, ask }) {
    // A build from source gives no number for its release.
    const usage = await ask(path, 'instrument', '--help');
    return {
      version: firstLine(await ask(path, '--version')),
      facts: { latestAda: /--ada\b.*2022/.test(usage ?? '') ? 2022 : 2012 },
      files: filesOfParts(resolve(realpathSync(path), '../..'), PARTS),
    };
  },
};
