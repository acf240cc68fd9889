import { asArguments } from '../../options/read.js';
import { failureDetails, printable, resultLine } from '../../report/console.js';
import type { TestResult } from '../../report/result.js';
import type { RunOptions } from '../../suite/run-options.js';

/** What Nx takes from a batch for each task. */
export interface TaskResult {
  success: boolean;
  terminalOutput: string;
  startTime?: number;
  endTime?: number;
  status?: string;
}

export function taskResultOf(result: TestResult, options: RunOptions): TaskResult {
  const success = !result.failsRun;
  const details = success ? [] : failureDetails(result, asArguments(options));
  const lines = [resultLine(result), ...(result.output ? [printable(result.output.trimEnd())] : []), ...details];
  const startTime = result.ran?.startedAt ?? Date.now();
  const endTime = startTime + (result.ran ? result.seconds * 1000 : 0);
  return { success, terminalOutput: `${lines.join('\n')}\n`, startTime, endTime: Math.round(endTime) };
}
