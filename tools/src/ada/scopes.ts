import { remember } from '../files/memo.js';
import { namesUsedIn, substitute } from './names.js';
import { readUnitSpec, type Declaration, type UnitSpec } from './package-spec.js';
import type { Token } from './tokens.js';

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

export const memberOf = (scope: Entity, declaration: Declaration): Entity => ({
  name: scope.name === '' ? declaration.name : `${scope.name}.${declaration.name}`,
  declaration,
  around: scope,
});

/** Looks names up in specifications. The compiler has the last word, on the code made from the answers. */
export class Scopes {
  /** The context clauses that let a main name what has been looked up. */
  readonly context = new Set<string>();
  private readonly specs = new Map<string, UnitSpec | undefined>();

  /** `predefined` gives the specification of a unit of the run-time library, by its name in lower case. */
  constructor(
    specs: readonly (readonly Token[])[],
    private readonly predefined: (unit: string) => readonly Token[] | undefined,
  ) {
    for (const spec of specs.map(readUnitSpec))
      if (spec.declaration) this.specs.set(spec.declaration.name.toLowerCase(), spec);
  }

  /** An expression of `scope` as a main would write it. `locals` gives the text for some names, in lower case. */
  qualify(text: string, scope: Entity, locals: ReadonlyMap<string, string> = new Map(), steps = 0): string {
    const inFull = (name: string): string => {
      const found = this.find(name, scope, steps);
      return typeof found === 'string' ? found : found.name;
    };
    const names = [...namesUsedIn(text)].map((name) => [name, locals.get(name) ?? inFull(name)] as const);
    return substitute(text, new Map(names.filter(([name, full]) => name !== full)));
  }

  /** What `name` means inside `scope`. It is text for what no specification declares, as in Standard. */
  find(name: string, scope?: Entity, steps = 0): Entity | string {
    const [first = '', ...rest] = name.split('.');
    let found = steps < MAX_STEPS ? this.direct(first, scope, steps + 1) : first;
    for (const part of rest) {
      const member = typeof found === 'string' ? undefined : this.member(this.open(found, steps + 1), part);
      found = member ?? `${typeof found === 'string' ? found : found.name}.${part}`;
    }
    return found;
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
    if (declaration) return memberOf(scope, declaration);
    return scope.spec && this.unit(`${scope.declaration.name}.${name}`, scope);
  }

  private unit(name: string, around?: Entity): Entity | undefined {
    const spec = remember(this.specs, name.toLowerCase(), () => {
      const tokens = this.predefined(name.toLowerCase());
      return tokens && readUnitSpec(tokens);
    });
    if (!spec?.declaration) return undefined;
    this.context.add(`with ${spec.declaration.name};`);
    return { name: spec.declaration.name, declaration: spec.declaration, around, spec };
  }

  private direct(name: string, scope: Entity | undefined, steps: number): Entity | string {
    const scopes: Entity[] = [];
    for (let next = scope; next; next = next.around) scopes.push(next);
    for (const next of scopes) {
      const actual = next.actuals?.get(name.toLowerCase());
      if (actual && /^[^\s'(]+$/.test(actual.text)) return this.find(actual.text, actual.scope, steps);
      if (actual) return `(${this.qualify(actual.text, actual.scope, undefined, steps)})`;
      const member = this.member(next, name);
      if (member) return member;
      if (next.actuals && same(lastPart(next.declaration.name), name)) return next;
    }
    return this.unit(name) ?? this.used(name, scopes, steps) ?? name;
  }

  private used(name: string, scopes: readonly Entity[], steps: number): Entity | undefined {
    for (const scope of scopes) {
      const { withs = [], uses = [] } = scope.spec ?? {};
      // The name of a used package is not itself looked for in used packages, which would never end.
      const bare = {
        ...scope,
        declaration: { ...scope.declaration, uses: [] },
        spec: scope.spec && { withs, uses: [] },
      };
      for (const usedName of [...uses, ...scope.declaration.uses]) {
        const found = this.find(usedName, bare, steps);
        const opened = typeof found === 'string' ? undefined : this.open(found, steps);
        // A child that the specification does not name is not visible in it.
        const hasChild = withs.some((unit) => `${unit}.`.toLowerCase().includes(`.${name.toLowerCase()}.`));
        const member = opened && this.member(hasChild ? opened : { ...opened, spec: undefined }, name);
        if (member) return member;
      }
    }
    return undefined;
  }
}
