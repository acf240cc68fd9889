import { hasAspect } from '../../ada/aspects.js';
import type { Declaration } from '../../ada/package-spec.js';
import { memberOf, type Entity, type Scopes } from '../../ada/scopes.js';

/** A subprogram, with its name within the package under test. */
export interface Visible {
  name: string;
  entity: Entity;
}

/** The subprograms that a client can call in a package, and in the packages declared in it. */
export interface VisiblePart {
  home: Entity;
  subprograms: Visible[];
  /** What has subprograms that are not among those. */
  leftOut: string[];
}

const isSubprogram = ({ kind }: Declaration): boolean => kind === 'function' || kind === 'procedure';

/** What it inherits within its own package is tested for the parent. */
const mayInherit = (parent: Entity | string, home: Entity): boolean =>
  typeof parent !== 'string' &&
  parent.around?.name !== home.name &&
  !/^(ada|system|interfaces)\b/i.test(parent.name) &&
  parent.around?.declaration.members.some(isSubprogram) === true;

function gather(scopes: Scopes, home: Entity, prefix: string, part: VisiblePart, opensInstances: boolean): void {
  for (const declaration of home.declaration.members) {
    const { kind, formals, words, from } = declaration;
    const name = prefix + declaration.name;
    const entity = memberOf(home, declaration);
    // Ghost code cannot be called from a program, nor an abstract subprogram at all.
    if (kind === 'subtype' || kind === 'object' || words.includes('abstract') || hasAspect(declaration, 'ghost'))
      continue;
    if (kind === 'type') {
      if (from !== undefined && mayInherit(scopes.find(from, home), home))
        part.leftOut.push(`those that ${name} inherits`);
    } else if (formals || kind === 'concurrent') part.leftOut.push(name);
    else if (kind !== 'package') part.subprograms.push({ name, entity });
    else if (from === undefined) gather(scopes, entity, `${name}.`, part, opensInstances);
    else {
      const opened = opensInstances && declaration.actuals ? scopes.open(entity) : entity;
      const isOwn = opened !== entity && !/^(ada|gnat|system|interfaces)\./i.test(opened.declaration.name);
      if (isOwn) gather(scopes, opened, `${name}.`, part, opensInstances);
      else part.leftOut.push(name);
    }
  }
}

/** Nothing if `found` is not a package. With `opensInstances`, the instances in it count as its own packages. */
export function visiblePartOf(scopes: Scopes, found: Entity | string, opensInstances = false): VisiblePart | undefined {
  if (typeof found === 'string' || found.declaration.kind !== 'package') return undefined;
  if (found.declaration.formals && !found.actuals) return undefined;
  const part: VisiblePart = { home: scopes.open(found), subprograms: [], leftOut: [] };
  gather(scopes, part.home, '', part, opensInstances);
  return part;
}
