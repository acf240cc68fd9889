import { capitalised } from '../../ada/names.js';
import type { ComponentList } from '../../ada/type-definition.js';
import type { Code, UserCode } from '../code.js';
import { around } from '../inputs/input-code.js';
import { isDiscrete, isHidden, isReal, componentsOf, type TypePart, type AdaType, type Types } from './description.js';
import { wishStatements, type Wanted } from './wishes.js';

export const VALUES_CONTEXT = 'with Arbitrary.Values; with Ada.Assertions; with Ada.Strings.Unbounded;';
const MAX_TRIES = 100;

/** Gives the hand-written generator of a subtype, if there is one. */
export type GeneratorOf = (type: AdaType) => UserCode | undefined;

/** The key of `generators` for a subtype: that of the nearest subtype that has one, by its name or its full name. */
export function generatorKey(generators: Record<string, string>, { names }: AdaType): string | undefined {
  const keys = Object.keys(generators);
  return names.flatMap((name) => keys.filter((key) => `.${name}`.endsWith(`.${key.toLowerCase()}`)))[0];
}

/** Writes the Ada functions that make and show values. What is shown is an expression, with bounds and no type's name. */
export class ValueCode {
  private readonly numbers = new Map<string, number>();
  private readonly subtypes: Code[] = [];
  private readonly bodies = new Map<string, Code>();
  /** The types whose literals and operators the shown values may need. */
  readonly scalars = new Set<string>();

  constructor(
    private readonly types: Types,
    readonly generatorOf: GeneratorOf,
  ) {}

  /** All that has been asked for so far. Each function comes after those that it calls. */
  get declarations(): Code {
    return [
      'package Nx_V renames Arbitrary.Values; use type Nx_V.Number, Nx_V.Set;',
      this.subtypes,
      ...this.bodies.values(),
    ];
  }

  /** Why no value of a subtype can be made, if none can. A hidden part of a value keeps its default. */
  obstacleTo(type: AdaType): string | undefined {
    if (this.generatorOf(type)) return undefined;
    if (isHidden(type) || type.shape.kind === 'unknown' || type.isAbstract || type.isLimited) return type.text;
    if (type.isIndefinite && type.shape.kind === 'record' && type.discriminants.length === 0) return type.text;
    const parts = componentsOf(type).filter((part) => !this.keepsDefault(part) || part.type.startsUnset);
    return parts.map((part) => this.obstacleTo(part.type)).find((obstacle) => obstacle !== undefined);
  }

  /** The name of a subtype, which also makes its operators and literals visible. */
  subtype(type: AdaType): string {
    const key = type.text.toLowerCase();
    if (!this.numbers.has(key)) {
      const name = `Nx_T${this.numbers.size + 1}`;
      const isScalar = isDiscrete(type) || isReal(type);
      if (isScalar) this.scalars.add(type.text.replace(/[ '].*/, ''));
      this.numbers.set(key, this.numbers.size + 1);
      this.subtypes.push(`subtype ${name} is ${type.text}; use ${isScalar ? 'all ' : ''}type ${name};`);
    }
    return `Nx_T${this.numbers.get(key) ?? 0}`;
  }

  /** The name of a function that makes a value. It takes `Nx_V.Wishes`, and may raise Arbitrary.Retry. */
  maker(type: AdaType): string {
    const subtype = this.subtype(type);
    const name = `${subtype}_Make`;
    const head = `function ${name} (Nx_Asked : Nx_V.Wishes := Nx_V.Anything) return ${subtype} is`;
    if (!this.bodies.has(name)) this.bodies.set(name, [head, this.makerBody(type, subtype), 'end;']);
    return name;
  }

  /** The name of a function from a value to its text. */
  shower(type: AdaType): string {
    const subtype = this.subtype(type);
    const name = `${subtype}_Show`;
    const head = `function ${name} (Nx_X : ${subtype}${isDiscrete(type) ? "'Base" : ''}) return String is`;
    if (!this.bodies.has(name)) this.bodies.set(name, [head, 'begin', this.showStatements(type, subtype), 'end;']);
    return name;
  }

  /** Declarations of `Nx_D0` and so on, and the constraint that they make. Discriminants often give sizes. */
  discriminants({ discriminants }: AdaType): { declarations: string[]; constraint: string } {
    const declarations = discriminants.map(({ type }, index) => {
      const wishes = type.shape.kind === 'integer' ? ' (Nx_V.A_Size)' : '';
      return `Nx_D${index} : constant ${this.subtype(type)} := ${this.maker(type)}${wishes};`;
    });
    const names = discriminants.map((_, index) => `Nx_D${index}`);
    return { declarations, constraint: names.length > 0 ? ` (${names.join(', ')})` : '' };
  }

  /** Statements that make those scalar components of a record again of which the conditions ask something. */
  amend(variable: string, wanted: Wanted, conditions: readonly string[]): Code[] {
    const { type, name } = wanted;
    if (type.shape.kind !== 'record' || this.generatorOf(type)) return [];
    const known = new Map([...wanted.known, [name.toLowerCase(), variable]]);
    const settled = type.allDiscriminants.map((each) => `${name}.${each.name}`.toLowerCase());
    return type.shape.layout.components.flatMap((part) => {
      const own = { ...wanted, type: part.type, name: `${name}.${part.name}`, known, settled: [...settled] };
      settled.push(own.name.toLowerCase());
      const isScalar = isDiscrete(part.type) || isReal(part.type);
      const wishes = isScalar ? conditions.flatMap((text) => wishStatements(this.types.scopes, own, text)) : [];
      if (wishes.length === 0) return [];
      return [
        [
          'declare Nx_W : Nx_V.Wishes; begin',
          wishes,
          `${variable}.${part.name} := ${this.maker(part.type)} (Nx_W); end;`,
        ],
      ];
    });
  }

  private keepsDefault({ type }: TypePart): boolean {
    return isHidden(type) && !this.generatorOf(type);
  }

  private makerBody(type: AdaType, subtype: string): Code {
    const generator = this.generatorOf(type);
    const use = type.home?.name ? `use ${type.home.name}; ` : '';
    if (generator && type.isLimited) return [`${use}begin`, around('return ', generator, ';')];
    const tried = (value: Code): Code => [
      `for Nx_Try in 1 .. ${MAX_TRIES} loop begin`,
      value,
      // Conversions check predicates too.
      `exception when ${generator ? '' : 'Ada.Assertions.Assertion_Error | '}Arbitrary.Retry => null; end;`,
      'exit when not Nx_V.Can_Vary; end loop; raise Arbitrary.Retry;',
    ];
    if (generator) return [`${use}begin`, tried(around('return ', generator, ';'))];
    if (type.conditions.length === 0)
      return ['Nx_W : Nx_V.Wishes renames Nx_Asked;', 'begin', this.made(type, subtype, 'return Nx_X;')];
    const wishes = type.conditions.map(({ text, name, scope }) =>
      wishStatements(this.types.scopes, { type, name, scope, known: new Map(), later: [] }, text),
    );
    const amendments = type.conditions.map(({ text, name, scope }) =>
      this.amend('Nx_X', { type, name, scope, known: new Map(), later: [] }, [text]),
    );
    const value = this.made(type, subtype, `if Nx_X in ${subtype} then return Nx_X; end if;`, amendments);
    return ['Nx_W : Nx_V.Wishes := Nx_Asked;', 'begin', wishes, tried(value)];
  }

  /** A block that makes `Nx_X` as `Nx_W` wishes, and then does `finish`. */
  private made(type: AdaType, subtype: string, finish: string, amendments: Code = []): Code {
    const scalar = (value: (bounds: string) => string): Code => {
      const forms = [subtype, `${subtype}'Base`].map(
        (bounds) => `declare Nx_X : constant ${subtype}'Base := ${value(bounds)}; begin ${finish} end;`,
      );
      return { oneOf: forms.slice(type.conditions.length > 0 ? 1 : 0) };
    };
    const { shape } = type;
    const ends = (bounds: string, form: (end: string) => string): string =>
      `${form(`${bounds}'First`)}, ${form(`${bounds}'Last`)}`;
    const position = (name: string) => (end: string) => `${name}'Pos (${end})`;
    if (isDiscrete(type))
      return scalar((bounds) => `${subtype}'Val (Nx_V.Discrete (${ends(bounds, position(subtype))}, Nx_W))`);
    if (shape.kind === 'float')
      return scalar(
        (bounds) => `${subtype}'Base (Nx_V.Real (${ends(bounds, (end) => `Long_Long_Float (${end})`)}, Nx_W))`,
      );
    if (shape.kind === 'fixed') {
      const steps = (bounds: string): string => ends(bounds, (end) => `Nx_V.Number'Integer_Value (${end})`);
      return scalar((bounds) => `${subtype}'Base'Fixed_Value (Nx_V.Fixed (${steps(bounds)}, ${subtype}'Small, Nx_W))`);
    }
    if (shape.kind === 'text') return `declare Nx_X : constant ${subtype} := Nx_V.Text; begin ${finish} end;`;
    let { declarations, constraint } = this.discriminants(type);
    if (shape.kind === 'array' && type.isIndefinite) {
      const indexes = shape.indexes.map((index) => this.subtype(index as AdaType));
      declarations = indexes.map(
        (index, at) =>
          `Nx_B${at} : constant Nx_V.Span := Nx_V.Bounds (${ends(index, position(index))}, ` +
          `${index}'Pos (${index}'Base'First), Nx_W, ${indexes.length});`,
      );
      constraint = ` (${indexes.map((index, at) => `${index}'Val (Nx_B${at}.Low) .. ${index}'Val (Nx_B${at}.High)`).join(', ')})`;
    }
    return [
      'declare',
      declarations,
      `Nx_X : ${subtype}${constraint};`,
      'begin',
      this.fill('Nx_X', type),
      amendments,
      finish,
      'end;',
    ];
  }

  /** Gives values to the components of an object, whose bounds and discriminants are settled. */
  private fill(object: string, type: AdaType, depth = 0): Code {
    const { shape } = type;
    const set = (target: string, part: TypePart, wishes = ''): Code => {
      if (this.keepsDefault(part)) return 'null;';
      return part.isConstrained && !this.generatorOf(part.type)
        ? this.fill(target, part.type, depth + 1)
        : `${target} := ${this.maker(part.type)}${wishes};`;
    };
    if (shape.kind === 'record')
      return eachComponent(object, shape.layout, (part) => set(`${object}.${part.name}`, part));
    if (shape.kind !== 'array') return 'null;';
    const element = `Nx_E${depth}`;
    const firsts = shape.indexes.map((_, at) => `${object}'First (${at + 1})`).join(', ');
    return [
      `declare Nx_Varies${depth} : constant Boolean := Nx_V.Elements_Vary; Nx_Has${depth} : Boolean := False; begin`,
      `for ${element} of ${object} loop if Nx_Has${depth} then ${element} := ${object} (${firsts}); else`,
      set(element, shape.element, depth === 0 ? ' (Nx_W)' : ''),
      `Nx_Has${depth} := not Nx_Varies${depth}; end if; end loop; end;`,
    ];
  }

  private shown(value: string, { type }: TypePart): string {
    return isHidden(type) || type.shape.kind === 'unknown' ? '"<>"' : `${this.shower(type)} (${value})`;
  }

  private showStatements(type: AdaType, subtype: string): Code {
    const { shape } = type;
    switch (shape.kind) {
      case 'integer':
      case 'enumeration':
        return "return Nx_V.Literal (Nx_X'Image);";
      case 'character':
        return `return Nx_V.Character_Image (${subtype}'Pos (Nx_X), "${capitalised(/(wide_)*character$/.exec(type.root)?.[0] ?? 'character')}");`;
      case 'float':
      case 'fixed':
        return 'return Nx_V.Real_Image (Long_Long_Float (Nx_X));';
      case 'text':
        return 'return Nx_V.Text_Image (Nx_X);';
      case 'array':
        return this.showDimension(shape, []);
      case 'record': {
        const add = (part: TypePart): string =>
          `Nx_V.Add_Component (Nx_L, "${capitalised(part.name)}", ${this.shown(`Nx_X.${part.name}`, part)});`;
        return [
          'declare Nx_L : Nx_V.Aggregate; begin',
          type.allDiscriminants.map(add),
          eachComponent('Nx_X', shape.layout, add),
          shape.hasHiddenPart ? 'Nx_V.Add_Component (Nx_L, "others", "<>");' : [],
          'return Nx_V.Image (Nx_L, "null record"); end;',
        ];
      }
      default:
        return 'return "<>";';
    }
  }

  private showDimension(shape: Extract<AdaType['shape'], { kind: 'array' }>, outer: string[]): Code {
    const at = outer.length + 1;
    const indexes = [...outer, `Nx_I${at}`];
    const isLast = at === shape.indexes.length;
    for (const index of shape.indexes) if (index) this.subtype(index);
    const item = isLast ? this.shown(`Nx_X (${indexes.join(', ')})`, shape.element) : `Nx_Row${at}`;
    const isString =
      at === 1 && isLast && shape.element.type.shape.kind === 'character' && shape.indexes[0]?.text === 'Positive';
    return [
      `declare Nx_L : Nx_V.Aggregate; Nx_First : constant String := Nx_V.Literal (Nx_X'First (${at})'Image);`,
      `Nx_Last : constant String := Nx_V.Literal (Nx_X'Last (${at})'Image); begin`,
      `for Nx_I${at} in Nx_X'Range (${at}) loop`,
      isLast
        ? 'begin'
        : [`declare function ${item} return String is begin`, this.showDimension(shape, indexes), 'end; begin'],
      `Nx_V.Add_Element (Nx_L, Nx_V.Literal (Nx_I${at}'Image), ${item}); end; end loop;`,
      `return Nx_V.Image (Nx_L, Nx_First & " .. " & Nx_Last & " => <>", Quotes => ${isString ? 'Nx_First = "1"' : 'False'}); end;`,
    ];
  }
}

/** Statements for the components that an object has, by its discriminants. */
function eachComponent(object: string, layout: ComponentList<TypePart>, statement: (part: TypePart) => Code): Code {
  return [
    'null;',
    layout.components.map(statement),
    layout.variants.map(({ discriminant, cases }) => [
      `case ${object}.${discriminant} is`,
      cases.map((variant) => [`when ${variant.choices} =>`, eachComponent(object, variant.layout, statement)]),
      'end case;',
    ]),
  ];
}
