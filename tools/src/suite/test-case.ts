import type { TestFolder } from './discover.js';

/** One of several tests that a directory gives. */
export interface Variant {
  /** Ends the test's name. */
  label: string;
  scenario?: Record<string, string>;
  /** The source files that this variant covers. */
  files?: string[];
  /** Keys that it has in place of the test's own. */
  settings?: object;
  /** One of a test's `cases`: `folder` under `top`, which is relative to the test. With `stem`, only the files of that name. */
  case?: { top: string; folder: string; stem: string | undefined };
}

export interface TestCase extends TestFolder {
  name: string;
  variant?: Variant;
}

/** One variant for each combination of the values. */
export function matrixVariants(matrix: Record<string, string[]>): Variant[] {
  let combinations: [string, string][][] = [[]];
  for (const [name, values] of Object.entries(matrix)) {
    combinations = combinations.flatMap((chosen) =>
      values.map((value): [string, string][] => [...chosen, [name, value]]),
    );
  }
  return combinations
    .filter((chosen) => chosen.length > 0)
    .map((chosen) => ({
      label: chosen.map((pair) => pair.join('-').replaceAll(/[^\w.+-]/g, '_')).join('__'),
      scenario: Object.fromEntries(chosen),
    }));
}

/** A variant may have a baseline of its own, which takes the place of test.out. */
export function ownBaselineName({ variant }: TestCase): string {
  return variant ? `test.${variant.label}.out` : 'test.out';
}
