import { failureDetails, printable, resultLine } from '../../report/console.js';
import type { TestResult } from '../../report/result.js';
import type { RunPlan, Ticket } from '../../run/run-plan.js';
import { asArguments } from '../../suite/run-options.js';
import { retireKey } from '../hooks/key-files.js';
import { hasRemoteCache } from './remote-cache.js';

/** What Nx takes from a batch for each task. */
export interface TaskResult {
  success: boolean;
  terminalOutput: string;
  startTime?: number;
  endTime?: number;
  status?: string;
}

/** Turns a result into Nx's form, and keeps Nx from reusing it where it must not. `plan` is the one that Nx hashed. */
export function handOver(result: TestResult, { entry, isLate }: Ticket, plan: RunPlan, root: string): TaskResult {
  const success = !result.failsRun;
  const details = success ? [] : failureDetails(result, asArguments(plan.options));
  const lines = [resultLine(result), ...(result.output ? [printable(result.output.trimEnd())] : []), ...details];
  const startTime = result.ran?.startedAt ?? Date.now();
  const endTime = startTime + (result.ran ? result.seconds * 1000 : 0);
  const mustForget = success && (isLate === true || !result.repeatable);
  if (mustForget) retireKey(plan, plan.tickets[entry.root]?.test.key ?? result.key);
  return {
    success,
    terminalOutput: `${lines.join('\n')}\n`,
    startTime,
    endTime: Math.round(endTime),
    // Other machines do not know of retired keys. Nx uploads every success but those that it thinks came from a cache.
    ...(mustForget && hasRemoteCache(root) && { status: 'local-cache' }),
  };
}
