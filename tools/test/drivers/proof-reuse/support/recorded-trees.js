import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { fixtures } from '../../../support/folders.js';

/** The trees of each subprogram `before` and `after` the edit, as text, and gnatwhy3's `answer` for `q__first`. */
export const recordedTrees = (release) =>
  JSON.parse(brotliDecompressSync(readFileSync(join(fixtures, `obligations/gnatprove-${release}.json.br`))));

/** The tree that gnat2why writes when `count` checks and a line come before the subprogram. */
export const moved = (tree, count) =>
  tree.replaceAll(
    /GP_Check:(\d+):(\w+:[\w.]+):(\d+)/g,
    (_, id, kindAndFile, line) => `GP_Check:${Number(id) + count}:${kindAndFile}:${Number(line) + 1}`,
  );
