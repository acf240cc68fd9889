import { digestOfJson } from '../../files/digest.js';
import type { TestRun } from '../../steps/test-run.js';
import type { WalkOperation } from './operation.js';
import { keepsResult } from './program.js';
import type { TestedPackage } from './subject.js';
import type { Failure } from './walk-runner.js';
import type { WalkStep, Walk } from './walk.js';

type StoredStep = Omit<WalkStep, 'operation'> & { name: string };

const keyOf = ({ setting }: TestRun): string => digestOfJson(['contract failures', setting.test.name]);

/** The walks with which the test last failed, as far as its operations are still there. */
export function earlierFailures(run: TestRun, subject: TestedPackage): Walk[] {
  const stored = (run.setting.store.get('answers', keyOf(run)) ?? []) as StoredStep[][];
  const slotsOf = (operation: WalkOperation): number =>
    operation.parameters.filter(({ isPooled }) => isPooled).length + Number(keepsResult(subject, operation));
  return stored.flatMap((walk) => {
    const steps = walk.flatMap(({ name, ...step }) => {
      const operation = subject.operations.find((each) => each.name === name && slotsOf(each) === step.slots.length);
      return operation ? [{ ...step, operation }] : [];
    });
    return steps.length === walk.length ? [{ steps, reach: 0 }] : [];
  });
}

export function keepFailures(run: TestRun, failures: readonly Failure[]): void {
  const stored = failures.map(({ walk }) =>
    walk.steps.map(({ operation, ...step }): StoredStep => ({ ...step, name: operation.name })),
  );
  if (stored.length > 0) run.setting.store.put('answers', keyOf(run), stored);
}
