import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../errors.js';
import { parseSettings } from '../files/json.js';
import { isFolder, readIfPresent } from '../files/read.js';
import { list, pathPatterns, text } from './fields.js';
import { stateFolderOf } from './state-folder.js';
import { describeIssues, mapping } from './validate.js';

const DEFAULT_TESTS = 'tests';

const librarySchema = mapping({
  preset: z.literal('sparklib', { error: 'expected "sparklib"' }).optional().describe("Use SPARKlib's conventions."),
  source: text.optional().describe('With the preset: the checkout to test.'),
  project: text.optional().describe('The project file of a plain library.'),
  scenario: z.record(text, text).default({}).describe('Values of scenario variables (-X).'),
}).refine(({ preset, project, source }) => (preset ? !project : project && !source), {
  error: 'expected either "project", or "preset" with an optional "source"',
});

export const workspaceSchema = mapping({
  $schema: text.optional(),
  tests: text.default(DEFAULT_TESTS).describe('The folder that holds the tests.'),
  libraries: z
    .record(text, librarySchema)
    .default({ sparklib: { preset: 'sparklib', scenario: {} } })
    .describe('The libraries under test, by name.'),
  launcher: list(text).default([]).describe('A command that sets up the tools, in the place of Alire.'),
  require: list(text).default([]).describe('Tools whose absence fails the run.'),
  provers: list(text).optional().describe("The provers that gnatprove uses, in place of upstream's four."),
  env: list(text).default([]).describe('More environment variables that tests get, and that results depend on.'),
  inputs: pathPatterns.optional().describe('Files that affect every test, such as those that the launcher reads.'),
  unread: pathPatterns.default([]).describe('Files that no test reads, so that a change to them affects none.'),
});

export type LibraryConfig = z.output<typeof librarySchema>;

export interface Workspace extends z.output<typeof workspaceSchema> {
  root: string;
  testsRoot: string;
  stateFolder: string;
}

export function loadWorkspace(folder: string): Workspace {
  const root = realpathSync(folder);
  const bytes = readIfPresent(join(root, 'workspace.json'));
  const data = bytes ? parseSettings(bytes, 'workspace.json') : {};
  const parsed = workspaceSchema.safeParse(data);
  if (!parsed.success) throw new UsageError(describeIssues(parsed.error, data, () => 'workspace.json'));
  return { ...parsed.data, root, testsRoot: resolve(root, parsed.data.tests), stateFolder: stateFolderOf(root) };
}

/** A run that finds no test would otherwise pass. */
export function requireTestsRoot({ tests, testsRoot }: Workspace): void {
  if (tests === DEFAULT_TESTS || isFolder(testsRoot)) return;
  throw new UsageError(`workspace.json: tests: there is no folder ${testsRoot}. Mend the path, or make the folder.`);
}

/** The workspace that a command is run in. The shims of a SPARKlib checkout name theirs in the variable. */
export function findWorkspaceRoot(start = resolve(process.env.NX_ADA_WORKSPACE ?? '')): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'nx.json'))) return folder;
    if (folder === dirname(folder)) {
      throw new UsageError(
        `There is no nx.json in or above ${start}. Run this in a workspace, or "npx nx-ada init" to make one.`,
      );
    }
  }
}
