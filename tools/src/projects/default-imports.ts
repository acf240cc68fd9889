import { basename } from 'node:path';
import { isRuntimeUnit } from '../ada/ali.js';
import { generalProofSwitches, projectClosure, type Project } from '../ada/project.js';
import { factsOf, withAncestors } from '../ada/source-facts.js';
import type { ProjectTree } from './project-tree.js';

type Tree = Pick<ProjectTree, 'client' | 'needs' | 'libraries' | 'sourcesOf'>;

/** The units that a client names, and that are neither its own nor the compiler's. */
function wantedUnits({ client, needs }: Tree): string[] {
  const ownSources = [...client.files].filter(([path]) => /\.ad[sb]$/.test(path));
  const ownUnits = ownSources.map(([path]) => basename(path).slice(0, -4).replaceAll(/[-~]/g, '.'));
  const named = [...ownSources.flatMap(([, source]) => factsOf(source).withs), ...ownUnits, ...(needs.units ?? [])];
  return [...new Set(named.flatMap((unit) => withAncestors(unit.toLowerCase())))].filter(
    (unit) => !ownUnits.includes(unit) && !isRuntimeUnit(unit),
  );
}

/** A generated project imports only the libraries whose units the client names, so that it depends on no other. */
export function chooseImports(
  tree: Tree,
  read: (library: string) => Project | undefined,
  importOf: (library: string) => string,
): { imports: string[]; proofSwitches: string[] } {
  const { libraries } = tree;
  let wanted = wantedUnits(tree);
  const imports: string[] = [];
  let proofSwitches: string[] = [];
  for (const { name } of libraries.plain) {
    const project = wanted.length > 0 ? read(name) : undefined;
    if (!project) continue;
    const all = projectClosure([project]).map((member) => tree.sourcesOf(member));
    const rest = wanted.filter((unit) => all.every((sources) => sources.filesOfUnit(unit).length === 0));
    if (rest.length === wanted.length) continue;
    wanted = rest;
    imports.push(importOf(name));
    // A client is proved as its library is, but the library's files and sessions are not its own.
    if (imports.length === 1)
      proofSwitches = generalProofSwitches(project).filter((given) => given !== '-U' && given !== '--replay');
  }
  if (wanted.includes('aunit')) {
    imports.push('aunit');
    wanted = wanted.filter((unit) => !/^aunit(\.|$)/.test(unit));
  }
  // A driver's subject may be a package within a unit that has been found.
  const subjects = new Set(tree.needs.units?.flatMap((unit) => withAncestors(unit.toLowerCase())));
  const missing = new Set(wanted);
  wanted = wanted.filter((unit) => !subjects.has(unit) || missing.has(unit.replace(/\..*/, '')));
  if (wanted.length > 0) {
    // A unit that no library has may just have been deleted from one, so all of them count.
    if (libraries.presetName !== undefined) imports.push('sparklib');
    else imports.push(...libraries.plain.map(({ name }) => importOf(name)));
  }
  return { imports: [...new Set(imports)], proofSwitches };
}
