import type { DependencyType, ProjectConfiguration, RawProjectGraphDependency, TargetConfiguration } from '@nx/devkit';
import { STATE_FOLDER } from '../../suite/state-folder.js';
import { ROOT_PROJECT, type AdaMetadata } from './projects.js';
import { refuseConditionsIn } from './target-options.js';

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the enum itself would load all of devkit
const IMPLICIT = 'implicit' as DependencyType.implicit;

/** `targetDefaults` and project.json replace the inputs that we infer, and Nx gives a plugin no way to keep them. */
function hasLostInputs({ cache, inputs = [] }: TargetConfiguration): boolean {
  return cache === true && !JSON.stringify(inputs).includes(STATE_FOLDER);
}

/**
 * An edge from each test to the libraries that it uses. A test that has lost its inputs also gets one to the root project,
 * which owns every file that is in no other: `affected` then picks it too often rather than too seldom.
 */
export function dependenciesOf(projects: Record<string, ProjectConfiguration>): RawProjectGraphDependency[] {
  const names = new Map(Object.entries(projects).map(([project, { root }]) => [root, project]));
  return Object.entries(projects).flatMap(([source, { metadata, targets = {} }]) => {
    const ours = Object.entries(targets).filter(([, { executor }]) => executor?.startsWith('nx-ada:'));
    for (const [name, target] of ours) refuseConditionsIn(`${source}:${name}`, target);
    const uses = (metadata?.ada as AdaMetadata | undefined)?.uses ?? [];
    const roots = ours.some(([, target]) => hasLostInputs(target)) ? [...uses, ROOT_PROJECT.root] : uses;
    return roots.flatMap((root) => {
      const target = names.get(root);
      return target === undefined || target === source ? [] : [{ source, target, type: IMPLICIT }];
    });
  });
}
