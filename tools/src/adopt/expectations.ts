import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { TestError } from '../errors.js';
import { readIfPresent } from '../files/read.js';
import { readTestYaml } from '../suite/test-yaml.js';

const foreignTest = z.object({
  driver: z.string().optional().catch(undefined),
  args: z.array(z.string()).optional().catch(undefined),
  args_matrix: z.array(z.array(z.string())).optional().catch(undefined),
});

/** What another runner's test.yaml says. */
export interface ForeignSettings {
  driver: string | undefined;
  /** The arguments of each run. */
  runs: string[][];
}

export function foreignSettingsIn(folder: string): ForeignSettings {
  const bytes = readIfPresent(join(folder, 'test.yaml'));
  try {
    const {
      driver,
      args,
      args_matrix: matrix,
    } = foreignTest.safeParse(bytes && readTestYaml(bytes, '').fields).data ?? {};
    return { driver, runs: matrix ?? (args ? [args] : []) };
  } catch (error) {
    if (error instanceof TestError) return { driver: undefined, runs: [] };
    throw error;
  }
}

/** The file that holds the expected output of a folder's only program, if just one could. */
export function generalBaselineAmong(files: readonly string[]): string | undefined {
  const [name, ...others] = files.filter((file) => /^(test\.(out|expected)|expected(?!.*\.ad[sb]$).*)$/i.test(file));
  return others.length === 0 ? name : undefined;
}

export function ownBaselineAmong(files: readonly string[], stem: string): string | undefined {
  return [`${stem}.expected`, `${stem}.out`].find((name) => files.includes(name));
}

/** A runner that makes several runs heads each one's output with its arguments, which the program does not print. */
export function baselineFrom(path: string, runs: readonly string[][]): Buffer {
  const headings = runs.map((args) => `[${args.join(' ')}]`);
  const lines = readFileSync(path, 'latin1').split('\n');
  return Buffer.from(lines.filter((line) => !headings.includes(line.trimEnd())).join('\n'), 'latin1');
}

/** The keys of a test.yaml for these runs. */
export function runKeys(runs: readonly string[][]): object {
  return runs.length > 1 ? { runs: runs.map((args) => ({ args })) } : { args: runs[0] };
}
