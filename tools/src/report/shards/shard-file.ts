import { basename, join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../errors.js';
import { isFolder, listFolder } from '../../files/read.js';
import { writeAtomically } from '../../files/write.js';
import { STATUSES, type TestResult } from '../result.js';
import { readRunFile } from './read-run-file.js';
import { migrateResult, proofOfVersion1, type ResultOfVersion1 } from './version-1.js';

/** The `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** What one shard leaves for the merge. */
export interface ShardRecord extends Shard {
  /** Every test of the whole run, in any shard, with a digest of its sources and settings. */
  suite: [project: string, digest: string][];
  /** The projects that `results` are of. */
  own: string[];
  results: TestResult[];
  /** Why the shard failed, apart from its failed tests. */
  problems: string[];
  hasCoverage: boolean;
  /** The values of the drivers' flags, by which the merge judges the whole run. */
  flags?: Record<string, string[]>;
}

export const MAX_SHARDS = 256;
const VERSION = 2;
const FILE_NAME = /^shard-(\d+)-of-(\d+)\.json$/;

const resultSchema = z.looseObject({ name: z.string(), status: z.enum(STATUSES), failsRun: z.boolean() });

const current = z.looseObject({
  version: z.literal(VERSION),
  index: z.int().positive(),
  count: z.int().positive().max(MAX_SHARDS),
  suite: z.array(z.tuple([z.string(), z.string()])),
  own: z.array(z.string()),
  results: z.array(resultSchema),
  problems: z.array(z.string()),
  hasCoverage: z.boolean(),
  flags: z.record(z.string(), z.array(z.string())).optional(),
});

const version1 = current.extend({
  version: z.literal(1),
  results: z.array(
    resultSchema
      .extend({ folder: z.string(), notes: z.array(z.string()), proof: proofOfVersion1.optional() })
      .transform((result) => migrateResult(result as unknown as ResultOfVersion1)),
  ),
});

const schema = z.discriminatedUnion('version', [current, version1]);

/** The names differ, so the files of all shards can be unpacked into one folder. */
export const shardFileName = ({ index, count }: Shard): string => `shard-${index}-of-${count}.json`;

/** The folder that holds a shard's coverage lies beside its file. */
export const coverageFolderOf = (shardFile: string): string => shardFile.replace(/\.json$/, '-coverage');

export function writeShard(folder: string, record: ShardRecord): void {
  writeAtomically(join(folder, shardFileName(record)), JSON.stringify({ version: VERSION, ...record }));
}

/** CI services put each artifact in a folder of its own, so two levels below are searched too. */
function shardFilesIn(folder: string, depth = 2): string[] {
  const { files, folders } = listFolder(folder);
  return [
    ...files.filter((name) => FILE_NAME.test(name)).map((name) => join(folder, name)),
    ...(depth > 0 ? folders.flatMap((name) => shardFilesIn(join(folder, name), depth - 1)) : []),
  ];
}

/** The records in these files and folders, by file. */
export function readShards(paths: readonly string[]): Map<string, ShardRecord> {
  const files = paths.flatMap((path) =>
    isFolder(path) || !FILE_NAME.test(basename(path)) ? shardFilesIn(path) : path,
  );
  if (files.length === 0) {
    throw new UsageError(
      `There is no shard-K-of-N.json in ${paths.join(', ')}. Each "run-tests --shard=K/N" writes one to its output folder.`,
    );
  }
  const expected = 'what "run-tests --shard" of this or an earlier version of nx-ada writes';
  return new Map(files.map((file) => [file, readRunFile(file, schema, expected) as unknown as ShardRecord]));
}
