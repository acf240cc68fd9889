import { join, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { UsageError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { remove } from '../files/write.js';
import type { Entry } from '../plan/catalogue.js';
import type { Plan } from '../plan/planner.js';
import { splitIntoShards } from '../report/shards/balance.js';
import { readDurations } from '../report/shards/durations.js';
import {
  coverageFolderOf,
  MAX_SHARDS,
  shardFileName,
  writeShard,
  type Shard,
  type ShardRecord,
} from '../report/shards/shard-file.js';
import type { FinishedRun } from '../run/finish.js';
import type { Run } from '../run/run.js';

export interface ShardOptions {
  shard?: Shard;
  durations?: string;
}

export function parseShard(value: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > MAX_SHARDS)
    throw new InvalidArgumentError(`Expected K/N, such as 2/3, with K from 1 to N and N at most ${MAX_SHARDS}.`);
  return { index, count };
}

/** Removes the shard's last file so that it cannot stand in for a run that dies. */
export function prepareShard({ shard, durations }: ShardOptions, reports: string): void {
  if (durations !== undefined && resolve(durations) === join(reports, 'results.json'))
    throw new UsageError(`--durations: this run replaces ${durations}, and every shard must read the same. Copy it.`);
  if (shard) remove(join(reports, shardFileName(shard)));
}

/** The key without the tools and their variables, in which the machines of one run may differ. */
function sourceDigest(plan: Plan): string {
  if ('decided' in plan) return plan.decided.status;
  const parts = Object.entries(plan.parts).filter(([label]) => !/^(tool|environment)\//.test(label));
  return digestOfJson(parts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export interface ShardShare {
  entries: Entry[];
  /** The shard's record, but for its outcome. */
  heading: Pick<ShardRecord, 'index' | 'count' | 'suite' | 'own'>;
}

/** One shard's share of the selected tests. Nothing about the machine goes into the split. */
export async function takeShard(
  { planner, options }: Run,
  selected: readonly Entry[],
  shard: Shard,
  durationsFile: string | undefined,
): Promise<ShardShare> {
  const recorded = readDurations(durationsFile);
  const runsLarge = options.discriminants.includes('large');
  const secondsOf = ({ test, runnable }: Entry): number =>
    runnable && (runsLarge || !runnable.settings.large) ? recorded(test.name) : 0;
  const seconds = new Map(selected.map((entry) => [entry.project, secondsOf(entry)]));
  const own = new Set(splitIntoShards(seconds, shard.count)[shard.index - 1]);
  const suite: ShardRecord['suite'] = [];
  for (const entry of selected) suite.push([entry.project, sourceDigest(await planner.plan(entry))]);
  return { entries: selected.filter(({ project }) => own.has(project)), heading: { ...shard, suite, own: [...own] } };
}

/** Leaves what the merge needs. The shard's file comes last, so it is there only when all is. */
export async function saveShard(
  reports: string,
  run: Run,
  { heading }: ShardShare,
  { results, problems }: FinishedRun,
): Promise<void> {
  const { coverage, flags } = run.options;
  if (coverage) {
    const { partsOfRun, saveParts } = await import('../run/coverage/save.js');
    const measuring = await run.reopen({ cleanup: 'all', rewrite: false });
    await saveParts(coverageFolderOf(join(reports, shardFileName(heading))), measuring, partsOfRun(measuring, results));
  }
  writeShard(reports, { ...heading, results, problems, flags, hasCoverage: coverage !== undefined });
}
