import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { DRIVERS } from '../drivers/table.js';
import { messageOf, UsageError } from '../errors.js';
import { Libraries } from '../library/libraries.js';
import { loadNxVariables } from '../nx/internals.js';
import { readCoverage, readInvocation } from '../nx/invocation.js';
import { readCatalogue, type Entry } from '../plan/catalogue.js';
import type { RunOptions } from '../suite/run-options.js';
import type { TestCase } from '../suite/test-case.js';
import { findWorkspaceRoot, loadWorkspace, type Workspace } from '../suite/workspace.js';
import { commaList, EXIT, positiveNumber, wholeNumber } from './main.js';

/** The options that say under what conditions tests run. Every command that plans a test takes them. */
export interface Conditions extends Record<string, unknown> {
  jobs?: number;
  disc?: string[];
  sparklibSource?: string | true;
  provers?: string[];
  timeoutFactor?: number;
  skipNxCache?: boolean;
  coverage?: boolean;
  coverageLevel?: string;
  coverageBackend?: string;
}

const driverOptions = (): Option[] =>
  [...new Map(DRIVERS.flatMap(({ flags = [] }) => flags).map((flag) => [flag.name, flag])).values()].map(
    ({ name, value, description }) =>
      new Option(value === undefined ? `--${name}` : `--${name} <${value}>`, description).argParser(
        (given: string | undefined, earlier: string[] | undefined) => [...(earlier ?? []), given ?? 'true'],
      ),
  );

export function withConditions(command: Command): Command {
  command
    .option('-j, --jobs <n>', 'the cores to use; 0, the default, is all of them', wholeNumber)
    .option('--disc <a,b>', 'more discriminants; "large" turns the large tests on', commaList)
    .option('--sparklib-source [dir]', "test a SPARKlib checkout; with no directory, the workspace's own")
    .option('--provers <a,b>', "the provers that gnatprove may use, in place of upstream's four", commaList)
    .option('--timeout-factor <x>', 'multiply every timeout', positiveNumber)
    .option('--coverage', 'build programs instrumented, and keep what each test covers')
    .option('--coverage-level <level>', 'as --coverage, at the level stmt, stmt+decision or stmt+mcdc')
    .option('--coverage-backend <tool>', 'as --coverage, with gnatcov or gcov (default: gnatcov if it is on PATH)')
    .option('--skip-nx-cache', 'neither read nor write any cache');
  for (const option of driverOptions()) command.addOption(option);
  return command;
}

/** A workspace with its tests, and the options of a run in it. */
export interface Suite {
  workspace: Workspace;
  entries: Entry[];
  options: RunOptions;
}

export function openSuite(given: Conditions): Suite {
  const workspace = loadWorkspace(findWorkspaceRoot());
  loadNxVariables(workspace.root);
  const inherited = readInvocation([], process.env, workspace.root);
  const { sparklibSource: source, coverageLevel: level, coverageBackend: backend } = given;
  const flags = driverOptions().map((option) => [option.name(), given[option.attributeName()]] as const);
  const options: RunOptions = {
    ...inherited,
    cores: given.jobs || inherited.cores,
    discriminants: given.disc ?? inherited.discriminants,
    sparklibSource: typeof source === 'string' ? resolve(source) : (source ?? inherited.sparklibSource),
    provers: given.provers ?? inherited.provers,
    timeoutFactor: given.timeoutFactor ?? inherited.timeoutFactor,
    noCache: given.skipNxCache ?? inherited.noCache,
    coverage: (given.coverage ?? level ?? backend) ? readCoverage({ level, backend }, process.env) : inherited.coverage,
    flags: Object.fromEntries(
      flags.flatMap(([name, values]) => (values ? [[name, values === true ? ['true'] : (values as string[])]] : [])),
    ),
  };
  const libraries = new Libraries(workspace, process.env, { source: options.sparklibSource });
  try {
    if (options.sparklibSource !== undefined) libraries.sparklib();
  } catch (error) {
    throw new UsageError(messageOf(error), EXIT.failure);
  }
  return { workspace, entries: readCatalogue(libraries), options };
}

/** The entries of the tests that `select` picks. */
export function pick(entries: readonly Entry[], select: (tests: TestCase[]) => readonly TestCase[]): Entry[] {
  const chosen = new Set(select(entries.map(({ test }) => test)));
  return entries.filter(({ test }) => chosen.has(test));
}
