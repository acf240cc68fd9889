import { readFileSync, writeFileSync } from 'node:fs';
import type { Project } from '../ada/project.js';
import { TestError, TestFailure } from '../errors.js';
import type { Ending } from '../process/run-process.js';
import { hasWarnings } from '../toolchain/gnat.js';
import { failedToCompile, fitSwitch, gnatprove, refusedSwitch, type GnatproveFacts } from '../toolchain/gnatprove.js';
import { projectArgs, searchPathArgs, searchPathEnvironment } from './build-project.js';
import { widenForMissed } from './closure-gaps.js';
import { execGnatprove } from './gnatwhy3-calls.js';
import type { TestRun } from './test-run.js';

/** Upstream passes these, but no public release has them. They only quieten messages that we do not compare. */
const OPTIONAL_SWITCHES = ['--debug-disable-prover-feedback', '--debug-no-cache-output'];
const refused = new Set<string>();

const SOURCE_MESSAGE = /^\S.*?(?<!\.gpr):\d+:\d+: (?!info\b|low\b|medium\b|high\b|warning\b)/m;
const SOURCE_WARNING = /^\S.*?(?<!\.gpr):\d+:\d+: (warning\b|\(style\))/m;

/** Gives the staged projects' own switches the form that this release takes, as no command line can take one back. */
function fitProjects({ tree, setting: { stage } }: TestRun, facts: GnatproveFacts): void {
  const fit = (_: string, given: string): string => `"${fitSwitch(given, facts)[0] ?? given}"`;
  for (const { path, file } of tree.projects.projects) {
    if (tree.files.get(path)?.inPlace || !file.bytes.includes('"--')) continue;
    const text = readFileSync(stage.locate(path), 'latin1');
    const fitted = text.replaceAll(/"(--[\w=-]+)"/g, fit);
    if (fitted !== text) writeFileSync(stage.locate(path), fitted, 'latin1');
  }
}

/** Runs gnatprove with the switches in the form that this release takes, and with `provers` for any list of them. */
export async function runGnatprove(
  run: TestRun,
  project: Project,
  switches: readonly string[],
  provers: readonly string[],
): Promise<Ending> {
  const { digest, facts } = await run.setting.tools.require(gnatprove);
  fitProjects(run, facts);
  const inForce = switches.findLastIndex((given) => given.startsWith('--prover='));
  const args = [
    ...projectArgs(run, project),
    ...searchPathArgs(run),
    ...run.setting.stage.scenarioArgs,
    ...switches.flatMap((given, index) => {
      if (given.startsWith('--prover=')) return index === inForce ? [`--prover=${provers.join(',')}`] : [];
      return fitSwitch(given, facts);
    }),
  ];
  for (;;) {
    const leftOut = args.filter((given) => refused.has(digest + given));
    const ending = await execGnatprove(
      run,
      args.filter((given) => !leftOut.includes(given)),
      searchPathEnvironment(run),
    );
    const unknown = ending.exitCode === 0 ? undefined : refusedSwitch(ending.output.toString());
    if (unknown === undefined) {
      if (leftOut.length > 0) run.note(`switches left out, as this gnatprove lacks them: ${leftOut.join(' ')}`);
      return ending;
    }
    if (!OPTIONAL_SWITCHES.includes(unknown) || leftOut.includes(unknown) || !args.includes(unknown))
      throw refusalOf(unknown);
    refused.add(digest + unknown);
  }
}

export function refusalOf(given: string): TestError {
  return new TestError(
    `This gnatprove does not take the switch ${given} as it is written. ` +
      "Mend it in the test or in the project's package Prove, or use a release that takes it.",
  );
}

/**
 * Why the code made gnatprove fail, if it did. It exits with 1 alike for wrong code, for a part of it that was killed and
 * for a set-up that it cannot use, so without a message about the code this ends the test with ERROR.
 */
export function failureOf(run: TestRun, ending: Ending, warningsAreErrors: boolean): TestFailure | undefined {
  if (ending.exitCode === 0) return undefined;
  const output = ending.output.toString();
  widenForMissed(run, ending);
  if (output.includes('XML corrupted'))
    throw new TestError('A recorded session is damaged. Make it again with update-session-test.');
  if (/prover not installed or not configured|was selected, but it is not installed/.test(output))
    throw new TestError('gnatprove does not have one of the provers named in --prover.');
  run.refuseToolFault(ending);
  if (failedToCompile(output)) run.findings.failedBuild = { hasWarnings: hasWarnings(output) };
  if (SOURCE_MESSAGE.test(output)) return new TestFailure('non-zero status code');
  if (warningsAreErrors && SOURCE_WARNING.test(output))
    return new TestFailure('gnatprove gave warnings, which --warnings=error does not allow');
  if (output.includes('unproved check messages considered as errors') && !output.includes('gnatprove: error during'))
    return new TestFailure('checks are unproved, which --checks-as-errors does not allow');
  const said = output.split('\n').filter((line) => line.trim() && !/^Try "|: (info|low|medium|high): /.test(line));
  throw new TestError(
    `gnatprove stopped without judging the code: ${said.slice(0, 3).join(' ') || 'it gave no reason'}`,
  );
}
