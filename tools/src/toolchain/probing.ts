import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { remove } from '../files/write.js';
import type { ToolSpec } from './toolbox.js';

/** A tool that is one program and answers `--version`. */
export function simpleTool(name: string, install: string): ToolSpec<null> {
  return {
    name,
    companions: [],
    install,
    probe: async ({ path, ask }) => ({ version: firstLine(await ask(path, '--version')), facts: null, files: [] }),
  };
}

export function firstLine(output: string | undefined): string {
  return output?.split('\n', 1)[0]?.trim() ?? '';
}

/** For a tool that gives its answer only as a file. */
export async function fileWrittenBy(write: (file: string) => Promise<unknown>): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-probe-'));
  try {
    await write(join(folder, 'answer'));
    return readIfPresent(join(folder, 'answer'))?.toString();
  } finally {
    remove(folder);
  }
}

/** Every file under those of these folders of an installation that exist. */
export function filesOfParts(prefix: string, parts: readonly string[]): string[] {
  return parts.flatMap((part) => filesUnder(join(prefix, part)).map((file) => join(prefix, part, file)));
}
