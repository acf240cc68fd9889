import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { UsageError } from '../../errors.js';
import { remove, writeFile } from '../../files/write.js';
import type { Environment } from '../../process/run-process.js';
import type { FileMerger } from '../merge.js';
import type { Coverage, Measured } from '../model.js';
import type { PartsFolder } from '../parts-folder.js';
import { consolidate } from './consolidate.js';

function unpack(folder: string, files: readonly string[] = []): string[] {
  return files.map((content, number) => {
    const path = join(folder, String(number));
    writeFile(path, Buffer.from(content, 'base64'));
    return path;
  });
}

function addConditions(merger: FileMerger, { obligations }: Measured): void {
  const covered = obligations.filter(([kind, , , , , hits]) => kind === 'statement' && hits > 0).length;
  const { tallies, path } = merger.result();
  // gnatcov passes over a trace that does not fit its source, and exits with 0.
  if (covered !== tallies.filter(({ kind, hits }) => kind === 'statement' && hits > 0).length) {
    throw new UsageError(
      `gnatcov cannot merge MC/DC for ${path}: the tests built different versions of it. Use --level=stmt+decision.`,
    );
  }
  merger.add({ obligations: obligations.filter(([kind]) => kind === 'condition'), exempt: [] });
}

/** Two tests together can show that a condition is independent where neither does alone. Only their traces tell. */
export async function mergeConditions(
  folders: readonly PartsFolder[],
  mergers: ReadonlyMap<string, FileMerger>,
  program: string,
  env: Environment,
): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'nx-ada-mcdc-'));
  const mergeLibrary = async ({ files, sids }: Coverage, { index }: PartsFolder, traces: string[]): Promise<void> => {
    const cwd = mkdtempSync(join(scratch, 'library-'));
    const sources = Object.keys(files).flatMap((label) => {
      const source = index.sources[label];
      return source ? [{ ...source, name: basename(label) }] : [];
    });
    const sourceFolder = join(cwd, 'src');
    for (const { name, text } of sources) writeFile(join(sourceFolder, name), text);
    const merged = await consolidate({
      program,
      env,
      cwd,
      level: 'stmt+mcdc',
      sids: unpack(cwd, sids),
      traces,
      sourceFolder,
    });
    for (const { name, path } of sources) {
      const [merger, measured] = [mergers.get(path), merged.sources.get(name)];
      if (merger && measured) addConditions(merger, measured);
    }
  };
  try {
    const traces: string[] = [];
    for (const parts of folders)
      for (const { coverage } of parts.tests())
        traces.push(...unpack(join(scratch, String(traces.length)), coverage?.traces));
    // Every folder has the same libraries.
    for (const parts of traces.length > 0 ? folders.slice(0, 1) : [])
      for (const census of parts.libraries()) if (census.sids?.length) await mergeLibrary(census, parts, traces);
  } finally {
    remove(scratch);
  }
}
