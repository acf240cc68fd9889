import { aspectsOf } from '../../ada/aspects.js';
import { lastPart, memberOf, type Entity, type Scopes } from '../../ada/scopes.js';
import {
  allComponents,
  discriminantsOf,
  readTypeDefinition,
  type Indication,
  type ComponentList,
  type TypeDefinition,
  type WrittenComponent,
} from '../../ada/type-definition.js';

export interface TypePart {
  name: string;
  type: AdaType;
  /** Its own declaration gives it bounds or discriminants, which `type` leaves open. */
  isConstrained: boolean;
  hasDefault: boolean;
}

export type Shape =
  | { kind: 'integer' | 'enumeration' | 'character' | 'float' | 'fixed' | 'text' | 'private' | 'access' | 'unknown' }
  /** A constrained array type has no names for its indexes. */
  | { kind: 'array'; indexes: (AdaType | undefined)[]; element: TypePart }
  | { kind: 'record'; layout: ComponentList<TypePart>; hasHiddenPart: boolean };

/** A condition on a value, as written in `scope`, in which `name` stands for the value. */
export interface ValueCondition {
  text: string;
  name: string;
  scope: Entity;
}

/**
 * A subtype as a client sees it. It holds no number: bounds, precision and predicates are left to the compiler, as
 * attributes and membership tests in the code that is made from it.
 */
export interface AdaType {
  /** A subtype indication for a main procedure. */
  text: string;
  /** The same for all subtypes of a type, in lower case. */
  root: string;
  /** Its own name, then those of the subtypes that it narrows, in lower case. */
  names: string[];
  shape: Shape;
  /** Those that it leaves open. */
  discriminants: TypePart[];
  /** All that a value has. */
  allDiscriminants: TypePart[];
  /** Its predicates and, if it has one, its ranges. */
  conditions: ValueCondition[];
  /** A variable of it needs bounds, discriminants or an initial value. */
  isIndefinite: boolean;
  isLimited: boolean;
  isAbstract: boolean;
  /** A variable with no initial value has a scalar that nothing has set. */
  startsUnset: boolean;
  /** For a subtype, the first subtype of its type. */
  first?: AdaType;
  /** For a class-wide type, the type at its root. */
  specific?: AdaType;
  /** The package that declares its type. */
  home?: Entity;
}

const STANDARD: [RegExp, 'integer' | 'enumeration' | 'character' | 'float' | 'fixed'][] = [
  [/^((short_|long_)*integer|natural|positive)$/, 'integer'],
  [/^boolean$/, 'enumeration'],
  [/^(wide_)*character$/, 'character'],
  [/^(short_|long_)*float$/, 'float'],
  [/^duration$/, 'fixed'],
];
/** Private, but made from a string and shown as one. */
const TEXT = 'ada.strings.unbounded.unbounded_string';
/** Ends a chain of subtypes that leads round in a circle, which the compiler will refuse. */
const MAX_DEPTH = 40;

export const isDiscrete = ({ shape }: AdaType): boolean => /^(integer|enumeration|character)$/.test(shape.kind);
export const isReal = ({ shape }: AdaType): boolean => shape.kind === 'float' || shape.kind === 'fixed';
/** What its values are made of is no business of a client. */
export const isHidden = ({ shape }: AdaType): boolean => shape.kind === 'private' || shape.kind === 'access';

export function componentsOf({ shape, allDiscriminants }: AdaType): TypePart[] {
  if (shape.kind === 'array') return [shape.element];
  return shape.kind === 'record' ? [...allDiscriminants, ...allComponents(shape.layout)] : [];
}

/** Whether a client can see all of a value. */
export function isTransparent(type: AdaType): boolean {
  const { shape } = type;
  if (isHidden(type) || shape.kind === 'unknown' || (shape.kind === 'record' && shape.hasHiddenPart)) return false;
  return componentsOf(type).every((part) => isTransparent(part.type));
}

/** The subtype that a constraint, as a main would write it, makes of another. */
export function constrainedBy(type: AdaType, constraint: string): AdaType {
  if (constraint === '') return type;
  return { ...type, text: `${type.text} ${constraint}`, isIndefinite: false, discriminants: [] };
}

function described(text: string, shape: Shape): AdaType {
  const root = text.toLowerCase();
  const startsUnset = !/^(text|private|access|unknown|record)$/.test(shape.kind);
  const flags = { isIndefinite: false, isLimited: false, isAbstract: false, startsUnset };
  return { text, root, names: [root], shape, discriminants: [], allDiscriminants: [], conditions: [], ...flags };
}

/** Of unknown shape, unless package Standard declares it. */
export function standardType(text: string): AdaType {
  const name = text.toLowerCase().replace(/^standard\./, '');
  const [, width] = /^((?:wide_)*)string$/.exec(name) ?? [];
  if (width === undefined) {
    const type = described(text, { kind: STANDARD.find(([names]) => names.test(name))?.[1] ?? 'unknown' });
    const root = /^(natural|positive)$/.test(name) ? 'integer' : name;
    return { ...type, root, names: [...new Set([name, root])] };
  }
  const type = standardType(`${width.replaceAll('w', 'W')}Character`);
  const element = { name: '', type, isConstrained: false, hasDefault: false };
  const shape: Shape = { kind: 'array', indexes: [standardType('Positive')], element };
  return { ...described(text, shape), root: name, isIndefinite: true };
}

/** Describes the subtypes that specifications name. */
export class Types {
  private readonly known = new Map<string, AdaType>();
  private depth = 0;

  constructor(readonly scopes: Scopes) {}

  /** `mark` is as written in `scope`. */
  describe(mark: string, scope: Entity): AdaType {
    if (mark === '') return described('an anonymous access type', { kind: 'unknown' });
    const [name = '', attribute] = mark.split("'");
    const found = this.scopes.find(name, scope);
    const type = typeof found === 'string' ? this.undeclared(found, scope) : this.of(found);
    if (attribute === undefined) return type;
    const text = `${type.text}'${attribute}`;
    if (/^base$/i.test(attribute)) return { ...type, text, conditions: [] };
    return { ...described(text, { kind: 'unknown' }), isIndefinite: true, isLimited: type.isLimited, specific: type };
  }

  of(entity: Entity): AdaType {
    const key = entity.name.toLowerCase();
    const known = this.known.get(key);
    if (known) return known;
    const isType = entity.declaration.kind.endsWith('type') && this.depth < MAX_DEPTH;
    this.depth++;
    const type = isType ? this.declared(entity) : described(entity.name, { kind: 'unknown' });
    this.depth--;
    this.known.set(key, type);
    return type;
  }

  /** A name of Standard, or an actual of a generic that is more than a name, such as `T'Class`. */
  private undeclared(text: string, scope: Entity): AdaType {
    const [, actual] = /^\((.*)\)$/.exec(text) ?? [];
    return actual === undefined ? standardType(text) : this.describe(actual, { ...scope, actuals: undefined });
  }

  private component(written: Indication & Partial<WrittenComponent>, scope: Entity): TypePart {
    const { name = '', mark, constraint, hasDefault = false } = written;
    const type = mark === '' ? described(name, { kind: 'access' }) : this.describe(mark, scope);
    if (constraint === '' || !(isDiscrete(type) || isReal(type)))
      return { name, type, isConstrained: constraint !== '', hasDefault };
    return {
      name,
      type: constrainedBy(type, this.scopes.qualify(constraint, scope)),
      isConstrained: false,
      hasDefault,
    };
  }

  private layout({ components, variants }: ComponentList<WrittenComponent>, scope: Entity): ComponentList<TypePart> {
    return {
      components: components.map((component) => this.component(component, scope)),
      variants: variants.map(({ discriminant, cases }) => ({
        discriminant,
        cases: cases.map(({ choices, layout }) => ({
          choices: this.scopes.qualify(choices, scope),
          layout: this.layout(layout, scope),
        })),
      })),
    };
  }

  private declared(entity: Entity): AdaType {
    const { declaration, around: scope = entity } = entity;
    const definition = readTypeDefinition(declaration);
    const type = this.defined(entity, definition, scope);
    const written = discriminantsOf(declaration);
    if (written?.length !== 0) {
      type.allDiscriminants = type.discriminants = (written ?? []).map((each) => this.component(each, scope));
      type.isIndefinite = !written?.[0]?.hasDefault;
    }
    const aspects = aspectsOf(declaration);
    const name = lastPart(entity.name);
    const predicates = ['predicate', 'static_predicate', 'dynamic_predicate'].flatMap((key) => aspects.get(key) ?? []);
    if (predicates.length + type.conditions.length > 0) {
      // A subtype with a predicate has no 'First, so its range is one more condition.
      const [, range] =
        /^is (?:.* )?range (.*?)(?: with .*| ;)$/i.exec(declaration.tail.map(({ text }) => text).join(' ')) ?? [];
      const isScalar = isDiscrete(type) || isReal(type);
      const isNarrowed = definition.kind === 'parent' && type.conditions.length === 0;
      const ranges = isScalar ? [range ?? (isNarrowed ? definition.parent.mark : [])].flat() : [];
      const texts = [...ranges.map((each) => `${name} in ${each}`), ...predicates];
      type.conditions = [...type.conditions, ...texts.map((text) => ({ text, name, scope }))];
    }
    const promise = aspects.get('default_initial_condition');
    if (promise !== undefined) type.startsUnset = /^(null|false)$/i.test(promise);
    if (aspects.has('default_value') || aspects.has('default_component_value')) type.startsUnset = false;
    type.isLimited ||= definition.isLimited || componentsOf(type).some((part) => part.type.isLimited);
    return type;
  }

  private defined(entity: Entity, definition: TypeDefinition, scope: Entity): AdaType {
    const own = (shape: Shape): AdaType => ({
      ...described(entity.name, shape),
      isAbstract: definition.isAbstract,
      home: scope,
    });
    const record = (layout: ComponentList<TypePart>, hasHiddenPart: boolean): AdaType => ({
      ...own({ kind: 'record', layout, hasHiddenPart }),
      // An array that is filled as it is used is the usual way to store items.
      startsUnset: layout.components.some(
        ({ type, hasDefault }) =>
          !hasDefault && type.startsUnset && (type.shape.kind !== 'array' || layout.components.length === 1),
      ),
    });
    switch (definition.kind) {
      case 'array': {
        const { indexes, isConstrained } = definition;
        const element = this.component(definition.element, scope);
        const named = indexes.map((index) => (isConstrained ? undefined : this.describe(index, scope)));
        const type = own({ kind: 'array', indexes: named, element });
        return { ...type, isIndefinite: !isConstrained, startsUnset: element.type.startsUnset };
      }
      case 'record':
        return record(this.layout(definition.layout, scope), false);
      case 'private': {
        if (entity.name.toLowerCase() === TEXT) return own({ kind: 'text' });
        const full = scope.declaration.privateMembers.findLast(
          ({ kind, name }) => kind === 'type' && name.toLowerCase() === entity.declaration.name.toLowerCase(),
        );
        return { ...own({ kind: 'private' }), startsUnset: full !== undefined && this.isFullViewUnset(scope, full) };
      }
      case 'parent': {
        const parent = this.describe(definition.parent.mark, scope);
        const closed = definition.parent.constraint.startsWith('(') ? { isIndefinite: false, discriminants: [] } : {};
        const { text, root, names, home, isAbstract } = own(parent.shape);
        if (entity.declaration.kind === 'subtype')
          return { ...parent, ...closed, text, names: [...names, ...parent.names], first: parent.first ?? parent };
        const shape: Shape = parent.shape.kind === 'text' ? { kind: 'private' } : parent.shape;
        const derived = { ...parent, ...closed, shape, text, root, names, home, isAbstract, first: undefined };
        if (!definition.extension) return derived;
        const { components, variants } = this.layout(definition.extension, scope);
        const base = shape.kind === 'record' ? shape : undefined;
        const extended = record(
          {
            components: [...(base?.layout.components ?? []), ...components],
            variants: [...(base?.layout.variants ?? []), ...variants],
          },
          base?.hasHiddenPart ?? true,
        );
        return { ...derived, shape: extended.shape, startsUnset: extended.startsUnset };
      }
      default:
        return own({ kind: definition.kind === 'other' ? 'unknown' : definition.kind });
    }
  }

  /** Nothing else is learnt from a private part, and a main must not come to name what it uses. */
  private isFullViewUnset(scope: Entity, full: Entity['declaration']): boolean {
    if (this.depth > MAX_DEPTH / 4) return false;
    const { members, privateMembers } = scope.declaration;
    const inside = { ...scope, declaration: { ...scope.declaration, members: [...members, ...privateMembers] } };
    const named = new Set(this.scopes.context);
    const types = new Types(this.scopes);
    types.depth = this.depth;
    const { startsUnset } = types.of(memberOf(inside, full));
    for (const clause of this.scopes.context) if (!named.has(clause)) this.scopes.context.delete(clause);
    return startsUnset;
  }
}
