import type { ProjectConfiguration } from '@nx/devkit';
import { digestOfJson } from '../../files/digest.js';
import type { Libraries } from '../../library/libraries.js';
import { readCatalogue } from '../../plan/catalogue.js';
import { Planner } from '../../plan/planner.js';
import type { Environment } from '../../process/run-process.js';
import { issueTickets, type Survey } from '../../run/run-plan.js';
import type { RunOptions } from '../../suite/run-options.js';
import type { Workspace } from '../../suite/workspace.js';
import { toolEnvironment } from '../../toolchain/environment.js';
import { recordGraph } from './graph-record.js';
import { graphLibraries, projectMaker, ROOT_PROJECT } from './projects.js';

/** What one reading of the workspace gives. */
export interface FirstPass {
  /** By root. */
  projects: Record<string, ProjectConfiguration>;
  /** Good for a run whose `conditionsOf` are these. */
  early?: { conditions: string; survey: Survey };
}

export function conditionsOf(workspace: Workspace, options: RunOptions, env: Environment): string {
  const variables = Object.entries(toolEnvironment(workspace, env)).sort(([a], [b]) => (a < b ? -1 : 1));
  return digestOfJson([workspace, options, variables]);
}

function haveOneSparklib(a: Libraries, b: Libraries): boolean {
  try {
    return a.presetName === undefined || a.sparklib().root === b.sparklib().root;
  } catch {
    return false;
  }
}

/**
 * A project for each test, for each library and for the workspace. The graph and the keys rest on the same files,
 * so where the `options` of the coming run are known, and it tests what the graph follows, one reading serves both.
 */
export async function readWorkspace(workspace: Workspace, env: Environment, options?: RunOptions): Promise<FirstPass> {
  const followed = graphLibraries(workspace, env);
  const planner =
    options && workspace.launcher.length === 0 && (await Planner.open(workspace, options, env, options.noCache));
  const isShared = planner && haveOneSparklib(followed, planner.libraries);
  const libraries = isShared ? planner.libraries : followed;
  const entries = readCatalogue(libraries);
  recordGraph(workspace, entries);
  const projectOf = projectMaker(libraries, entries, env);
  const projects: FirstPass['projects'] = { [ROOT_PROJECT.root]: ROOT_PROJECT };
  if (!isShared) {
    for (const entry of entries) projects[entry.root] = projectOf(entry);
    return { projects };
  }
  const tickets = await issueTickets(planner, entries, (plan) => {
    projects[plan.entry.root] = projectOf(plan.entry, 'decided' in plan ? undefined : plan);
  });
  const survey = { missingRequiredTools: planner.missingRequiredTools(), tickets };
  return { projects, early: { conditions: conditionsOf(workspace, options, env), survey } };
}
