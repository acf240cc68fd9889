import { remember } from '../files/memo.js';
import type { Entry } from '../plan/catalogue.js';
import type { Resources } from '../process/scheduler.js';
import type { JointProof } from '../steps/joint-proof.js';
import type { RunOptions } from '../suite/run-options.js';
import { execute, type Executor } from './execute.js';
import type { Ticket } from './tickets.js';

/** The units of each split together, and every other test alone. */
export function bySplit(tickets: readonly Ticket[], { updateSessions }: RunOptions): Ticket[][] {
  const groups = new Map<unknown, Ticket[]>();
  for (const ticket of tickets) remember(groups, (!updateSessions && ticket.split) || ticket, () => []).push(ticket);
  return [...groups.values()];
}

/** What the tests would have had between them, as far as the budget's cores and memory go. */
export function jointResources(tickets: readonly Ticket[], budget: Resources): Resources {
  const perCore = Math.max(...tickets.map(({ cores, memoryMb }) => memoryMb / cores));
  const wanted = tickets.reduce((sum, { cores }) => sum + cores, 0);
  const cores = Math.max(1, Math.min(wanted, budget.cores, Math.floor(budget.memoryMb / perCore)));
  return { cores, memoryMb: cores * perCore };
}

/** Has the driver do the work of these units at once. How that ends is no verdict: each unit's test comes after. */
export async function runJointly(
  entries: readonly Entry[],
  cores: number,
  joint: JointProof,
  executor: Executor,
): Promise<void> {
  const [first] = entries;
  if (!first) return;
  const files = entries.flatMap(({ test }) => test.variant?.files ?? []);
  const test = { ...first.test, variant: { ...first.test.variant, label: 'joint', files } };
  const plan = await executor.planner.plan({ ...first, project: `${first.project}+`, test });
  if ('decided' in plan) return;
  const { driver } = plan;
  const run: typeof driver.run = async (settings, testRun) => driver.runJointly?.(settings, testRun, joint);
  const together = { ...plan, settings: { ...plan.settings, jobs: cores }, driver: { ...driver, run } };
  await execute(together, executor, () => undefined).catch(() => undefined);
}
