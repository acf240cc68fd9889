import { closest } from 'fastest-levenshtein';
import peggy from 'peggy';
import { messageOf } from '../../../errors.js';
import type { Contract, ContractStep } from './contract.js';
import * as build from './formula.js';

const GRAMMAR = String.raw`
{
  const { build, names, closest } = options;
  const { all, some, none, not, xor, iff, implies } = build;
  const always = all([]);
  const flat = (parts, join) => (parts.length === 1 ? parts[0] : join(parts));
}
Formula = _ @Iff
Contract = _ @Steps

Iff = parts:Implies|1.., ("<->" / "iff" End) _| { return parts.reduce((a, b) => iff(a, b)); }
Implies = parts:Xor|1.., ("->" / "implies" End) _| { return parts.reduceRight((b, a) => implies(a, b)); }
Xor = parts:Or|1.., "xor" End _| { return parts.reduce((a, b) => xor(a, b)); }
Or = parts:And|1.., "or" End _| { return flat(parts, some); }
And = parts:Unit|1.., "and" End _| { return flat(parts, all); }
Unit
  = "not" End _ formula:Unit { return not(formula); }
  / "true"i End _ { return always; }
  / "false"i End _ { return not(always); }
  / "(" _ @Iff ")" _
  / join:Join _ formulas:Formulas { return join(formulas); }
  / Property
Join "all, some, none, exactly_one or at_most_one"
  = "all" { return all; } / "some" { return some; } / "none" { return none; }
  / "exactly_one" { return build.exactlyOne; } / "at_most_one" { return build.atMostOne; }
Formulas = "(" _ @Iff|.., "," _| ")" _

Steps = steps:Step|1.., ";" _| (";" _)? { return steps; }
Step
  = "has" _ guards:Formulas { return { kind: 'guard', when: all(guards) }; }
  / "has_none" _ guards:Formulas { return { kind: 'guard', when: none(guards) }; }
  / "branches" _ "(" _ branches:Steps|1.., "|" _| ")" _ { return { kind: 'branches', branches }; }
  / change:Change when:("if" End _ @Iff)? { return { kind: 'change', add: [], remove: [], ...change, when: when ?? always }; }
Change
  = "add" _ add:Properties { return { add }; }
  / "remove" _ remove:Properties { return { remove }; }
  / "set" _ add:Properties { return { add, remove: [...names.values()] }; }
  / "clear" End _ { return { remove: [...names.values()] }; }
  / "keep" End _ { return {}; }
Properties = "(" _ @Property|.., "," _| ")" _

Property = name:Name _ {
  if (names.has(name)) return names.get(name);
  error('there is no property "' + name + '"' + (names.size > 0 ? ' (did you mean "' + closest(name, [...names.keys()]) + '"?)' : ''));
}
Name "a property" = $([A-Za-z] [A-Za-z0-9_.]*)
End = ![A-Za-z0-9_.]
_ "space" = [ \t\r\n]*
`;

const parser = peggy.generate(GRAMMAR, { allowedStartRules: ['Formula', 'Contract'] });

/** The properties in view, with their positions in the whole model. */
export type Names = ReadonlyMap<string, number>;

export class BadSyntax extends Error {}

const MAX_DEPTH = 500;
const TOO_DEEP = `it is nested too deeply: the limit is ${MAX_DEPTH} levels, and each xor, -> or <-> in a row adds one or two`;

type Part = build.Formula | ContractStep;

function partsOf(part: Part): readonly Part[] {
  if (typeof part === 'number') return [];
  return 'of' in part ? part.of : part.kind === 'branches' ? part.branches.flat() : [part.when];
}

function parse(startRule: string, text: string, names: Names): unknown {
  let parsed: Part | Part[];
  try {
    parsed = parser.parse(text, { startRule, build, names, closest }) as Part | Part[];
  } catch (error) {
    if (error instanceof RangeError) throw new BadSyntax(TOO_DEEP);
    const { offset } = (error as peggy.parser.SyntaxError).location.start;
    throw new BadSyntax(`${messageOf(error).replace(/\.$/, '')}, at character ${offset + 1} of: ${text.slice(0, 200)}`);
  }
  for (let level = [parsed].flat(), depth = 0; level.length > 0; level = level.flatMap(partsOf))
    if (depth++ > MAX_DEPTH) throw new BadSyntax(TOO_DEEP);
  return parsed;
}

export const parseFormula = (text: string, names: Names): build.Formula =>
  parse('Formula', text, names) as build.Formula;

export const parseContract = (text: string, names: Names): Contract => parse('Contract', text, names) as Contract;
