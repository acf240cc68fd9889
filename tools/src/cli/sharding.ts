import { InvalidArgumentError, type Command } from 'commander';
import { digestOfJson } from '../files/digest.js';
import type { Entry } from '../plan/catalogue.js';
import type { Plan, Planner } from '../plan/planner.js';
import { splitIntoShards } from '../report/shards/balance.js';
import { readDurations } from '../report/shards/durations.js';
import { MAX_SHARDS, type Shard, type ShardRecord } from '../report/shards/shard-file.js';

export interface ShardOptions {
  shard?: Shard;
  durations?: string;
}

function parseShard(value: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > MAX_SHARDS)
    throw new InvalidArgumentError(`Expected K/N, such as 2/3, with K from 1 to N and N at most ${MAX_SHARDS}.`);
  return { index, count };
}

export function withShardOptions(command: Command): Command {
  return command
    .option('--shard <k/n>', 'run the k-th of n parts of the selection; "nx-ada merge" joins them', parseShard)
    .option('--durations <file>', "balance the shards by the times in an earlier run's results.json");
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
  planner: Planner,
  selected: readonly Entry[],
  shard: Shard,
  durationsFile: string | undefined,
): Promise<ShardShare> {
  const recorded = readDurations(durationsFile);
  const runsLarge = planner.options.discriminants.includes('large');
  const secondsOf = ({ test, runnable }: Entry): number =>
    runnable && (runsLarge || !runnable.settings.large) ? recorded(test.name) : 0;
  const seconds = new Map(selected.map((entry) => [entry.project, secondsOf(entry)]));
  const own = new Set(splitIntoShards(seconds, shard.count)[shard.index - 1]);
  const suite: ShardRecord['suite'] = [];
  for (const entry of selected) suite.push([entry.project, sourceDigest(await planner.plan(entry))]);
  return { entries: selected.filter(({ project }) => own.has(project)), heading: { ...shard, suite, own: [...own] } };
}
