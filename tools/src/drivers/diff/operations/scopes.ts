import { readUnitSpec, type Declaration, type UnitSpec } from '../../../ada/package-spec.js';
import type { StagedSource } from '../../../harness/sources.js';
import { readTraits, type Traits } from './traits.js';

/** A declaration, with the name that a main procedure knows it by. */
export interface Entity {
  name: string;
  declaration: Declaration;
  /** What is visible around it. Absent at the top of the library. */
  around?: Entity;
  /** In an instance: what each generic formal stands for, and where that was written. */
  actuals?: Map<string, { text: string; scope: Entity }>;
  /** For a library unit. */
  spec?: UnitSpec;
}

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
export const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
/** Ends a chain of renamings that leads round in a circle, which the compiler will refuse. */
const MAX_STEPS = 20;

/** Looks names up in the staged specifications. The compiler has the last word, on the code made from the answers. */
export class Scopes {
  /** The context clauses that let a main name what has been looked up. */
  readonly context = new Set<string>();
  readonly traits: Traits;
  private readonly specs = new Map<string, UnitSpec>();

  constructor(sources: readonly StagedSource[]) {
    const specs = sources.flatMap(({ name, isConfiguration, tokens }) =>
      isConfiguration || name.endsWith('.adb') ? [] : [tokens],
    );
    this.traits = readTraits(specs);
    for (const tokens of specs) {
      const spec = readUnitSpec(tokens);
      if (spec.declaration) this.specs.set(spec.declaration.name.toLowerCase(), spec);
    }
  }

  /** What `name` means inside `scope`. It is text for what is declared elsewhere, as in the run-time library. */
  find(name: string, scope?: Entity, steps = 0): Entity | string {
    const [first = '', ...rest] = name.split('.');
    let found = steps < MAX_STEPS ? this.direct(first, scope, steps + 1) : first;
    for (const part of rest) {
      const member = typeof found === 'string' ? undefined : this.member(this.open(found, steps + 1), part);
      found = member ?? `${typeof found === 'string' ? found : found.name}.${part}`;
    }
    return found;
  }

  /** Whether a full name leads into the staged sources, where it may end in an instance of a predefined generic. */
  isStaged(name: string): boolean {
    return this.specs.has(name.toLowerCase().split('.', 1).join());
  }

  /** Sees through a renaming or an instance, to the declaration that holds the members or the profile. */
  open(entity: Entity, steps = 0): Entity {
    const { from, actuals, kind } = entity.declaration;
    if (from === undefined || kind.endsWith('type')) return entity;
    const source = this.find(from, entity, steps + 1);
    if (typeof source === 'string' || source.declaration === entity.declaration) return entity;
    const opened = this.open(source, steps + 1);
    if (!actuals) return opened;
    const formals = opened.declaration.formals ?? [];
    const given = actuals.map(
      ({ formal, text }, index) => [(formal ?? formals[index] ?? '').toLowerCase(), { text, scope: entity }] as const,
    );
    return { ...opened, name: entity.name, actuals: new Map(given) };
  }

  private member(scope: Entity, name: string): Entity | undefined {
    // An incomplete type comes before its full declaration.
    const declaration = scope.declaration.members.findLast((member) => same(member.name, name));
    if (declaration) return { name: `${scope.name}.${declaration.name}`, declaration, around: scope };
    return scope.spec && this.unit(`${scope.declaration.name}.${name}`, scope);
  }

  private unit(name: string, around?: Entity): Entity | undefined {
    const spec = this.specs.get(name.toLowerCase());
    if (!spec?.declaration) return undefined;
    this.context.add(`with ${spec.declaration.name};`);
    return { name: spec.declaration.name, declaration: spec.declaration, around, spec };
  }

  private direct(name: string, scope: Entity | undefined, steps: number): Entity | string {
    const scopes: Entity[] = [];
    for (let next = scope; next; next = next.around) scopes.push(next);
    for (const next of scopes) {
      const actual = next.actuals?.get(name.toLowerCase());
      if (actual) return this.find(actual.text, actual.scope, steps);
      const member = this.member(next, name);
      if (member) return member;
      if (next.actuals && same(lastPart(next.declaration.name), name)) return next;
    }
    return this.unit(name) ?? this.used(name, scopes, steps) ?? name;
  }

  private used(name: string, scopes: readonly Entity[], steps: number): Entity | undefined {
    const foreign: string[] = [];
    for (const scope of scopes) {
      const { withs = [], uses = [] } = scope.spec ?? {};
      foreign.push(...withs.filter((unit) => !this.specs.has(unit.toLowerCase())).map((unit) => `with ${unit};`));
      // The name of a used package is not itself looked for in used packages, which would never end.
      const bare = {
        ...scope,
        declaration: { ...scope.declaration, uses: [] },
        spec: scope.spec && { withs, uses: [] },
      };
      for (const usedName of [...uses, ...scope.declaration.uses]) {
        const found = this.find(usedName, bare, steps);
        const member = typeof found === 'string' ? undefined : this.member(this.open(found, steps), name);
        if (member) return member;
        if (typeof found === 'string') foreign.push(`use ${found};`);
      }
    }
    for (const clause of foreign) this.context.add(clause);
    return undefined;
  }
}
