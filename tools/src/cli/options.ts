import { Option, type Command } from 'commander';
import { messageOf, UsageError } from '../errors.js';
import { optionsFrom } from '../nx/command-line.js';
import { loadNxVariables } from '../nx/private/modules.js';
import type { OptionSources } from '../options/read.js';
import { OPTIONS, variableOf, type OptionSpec } from '../options/table.js';
import type { Entry } from '../plan/catalogue.js';
import { withPrivateRuns } from '../run/private-runs.js';
import { Run } from '../run/run.js';
import type { RunOptions } from '../suite/run-options.js';
import type { TestCase } from '../suite/test-case.js';
import { findWorkspaceRoot, loadWorkspace } from '../suite/workspace.js';
import { EXIT } from './main.js';

function flagOf(option: OptionSpec): Option {
  const { name, short, value, description } = option;
  const flags = [short && `-${short},`, `--${name}`, value].filter(Boolean).join(' ');
  return new Option(flags, `${description} [${variableOf(option)}]`).argParser(
    (given: string | undefined, earlier: unknown) => [
      ...(Array.isArray(earlier) ? (earlier as string[]) : []),
      given ?? 'true',
    ],
  );
}

/** Gives a command the flags of the table that `takes` picks: by default those that say under what conditions tests run. */
export function withOptions(command: Command, takes = (option: OptionSpec): boolean => !option.isForRuns): Command {
  for (const option of OPTIONS.filter(takes)) {
    command.addOption(flagOf(option));
    if (option.value === undefined) command.addOption(new Option(`--no-${option.name}`).hideHelp());
  }
  return command;
}

/** Where a command's options come from: its flags of the table, and the variables, with those of the workspace's `.env`. */
export function sourcesOf(command: Command): OptionSources {
  const root = findWorkspaceRoot();
  loadNxVariables(root);
  const given = command.options.flatMap((option) => {
    const value: unknown = command.getOptionValue(option.attributeName());
    // A command may have an option of its own under one of the table's names, and that is a plain string.
    return value === undefined || typeof value === 'string'
      ? []
      : [[option.name(), [value].flat().map(String)] as const];
  });
  return { flags: Object.fromEntries(given), env: process.env, cwd: process.cwd(), root };
}

interface Opening {
  /** Has the last word on the options. */
  adjust?: (options: RunOptions) => void;
  relearn?: boolean;
  stateFolder?: string;
}

/** Opens the workspace that a command is run in. */
export async function openRun(command: Command, { adjust, relearn = false, stateFolder }: Opening = {}): Promise<Run> {
  const sources = sourcesOf(command);
  const workspace = { ...loadWorkspace(sources.root), ...(stateFolder && { stateFolder }) };
  const options = optionsFrom({ ...sources, root: workspace.root });
  adjust?.(options);
  const run = await Run.open(workspace, options, process.env, relearn || options.noCache);
  try {
    if (options.sparklibSource !== undefined) run.planner.libraries.sparklib();
  } catch (error) {
    throw new UsageError(messageOf(error), EXIT.failure);
  }
  return run;
}

/** For a command that leaves nothing in the workspace, not even what it has learnt about the tools. */
export const openRunAside = (command: Command): Promise<Run> =>
  withPrivateRuns(({ folder }) => openRun(command, { stateFolder: folder }));

/** The entries of the tests that `select` picks. */
export function pick(entries: readonly Entry[], select: (tests: TestCase[]) => readonly TestCase[]): Entry[] {
  const chosen = new Set(select(entries.map(({ test }) => test)));
  return entries.filter(({ test }) => chosen.has(test));
}
