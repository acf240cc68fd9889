import { remember } from '../../files/memo.js';
import { fewOf } from '../console.js';
import type { TestResult } from '../result.js';
import { shardFileName, type ShardRecord } from './shard-file.js';

export interface MergedShards {
  results: TestResult[];
  /** Why these shards are not exactly one whole run, and why each failed apart from its tests. */
  problems: string[];
}

/** The tests that only one of two shards knew, or that they saw with different content. */
function differences(a: ShardRecord, b: ShardRecord): string[] {
  const [inA, inB] = [new Map(a.suite), new Map(b.suite)];
  return [...new Set([...inA.keys(), ...inB.keys()])].filter((project) => inA.get(project) !== inB.get(project));
}

function problemsOfFiles(first: [string, ShardRecord], shards: ReadonlyMap<string, ShardRecord>): string[] {
  const [firstFile, { count }] = first;
  const problems: string[] = [];
  const filesByIndex = new Map<number, string[]>();
  for (const [file, shard] of shards) {
    const differing = differences(first[1], shard);
    if (shard.count === count) remember(filesByIndex, shard.index, () => []).push(file);
    else problems.push(`${file} is one of ${shard.count} shards, but ${firstFile} of ${count}. Remove the stale one.`);
    if (differing.length > 0) {
      problems.push(
        `${file} and ${firstFile} are not of the same run: they differ on ${fewOf(differing)}. ` +
          'Run every shard on the same sources, with the same options.',
      );
    }
  }
  for (let index = 1; index <= count; index++) {
    const files = filesByIndex.get(index) ?? [];
    if (files.length === 0)
      problems.push(`Shard ${index}/${count} is missing: there is no ${shardFileName({ index, count })}.`);
    if (files.length > 1) problems.push(`Shard ${index}/${count} is there more than once: ${fewOf(files)}.`);
  }
  return problems;
}

function problemsOfSplit({ suite }: ShardRecord, shards: readonly ShardRecord[]): string[] {
  const times = new Map<string, number>();
  for (const project of shards.flatMap(({ own }) => own)) times.set(project, (times.get(project) ?? 0) + 1);
  const wrong = suite.flatMap(([project]) => (times.get(project) === 1 ? [] : [project]));
  return wrong.length === 0
    ? []
    : [`The shards left out or repeated ${fewOf(wrong)}. Give every shard the same --durations file.`];
}

/** `shards` are by file. The results are given even when there are problems, so that they can still be read. */
export function mergeShards(shards: ReadonlyMap<string, ShardRecord>): MergedShards {
  const [first] = shards;
  if (!first) return { results: [], problems: ['There is no shard.'] };
  const records = [...shards.values()];
  const problems = problemsOfFiles(first, shards);
  return {
    results: records.flatMap(({ index, results }) => results.map((result) => ({ ...result, shard: index }))),
    problems: [
      ...(problems.length > 0 ? problems : problemsOfSplit(first[1], records)),
      ...records.flatMap((record) => record.problems),
    ],
  };
}
