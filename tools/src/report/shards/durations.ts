import * as z from 'zod';
import { readRunFile } from './read-run-file.js';

const schema = z.object({ tests: z.array(z.object({ name: z.string(), seconds: z.number().nonnegative() })) });

/** The seconds to expect of a test, from the results.json of an earlier run. A test that it lacks counts as average. */
export function readDurations(file: string | undefined): (name: string) => number {
  const tests = file === undefined ? [] : readRunFile(file, schema, 'the results.json of an earlier run').tests;
  // A test that was skipped there has no time.
  const timed = tests.filter(({ seconds }) => seconds > 0);
  const known = new Map(timed.map(({ name, seconds }) => [name, seconds]));
  const average = timed.reduce((sum, { seconds }) => sum + seconds, 0) / timed.length || 1;
  return (name) => known.get(name) ?? average;
}
