import { lastPart } from '../../ada/scopes.js';
import type { Draw } from '../../harness/inputs/choices.js';
import { isTransparent, type AdaType } from '../../harness/values/description.js';
import { association, isFresh, type Operand, type WalkOperation } from './operation.js';
import { keepsResult, madeOperands, STEP_MARKS } from './program.js';
import type { Shrunk } from './shrink-walk.js';
import type { TestedPackage } from './subject.js';
import type { WalkStep, StepRecord } from './walk.js';

/** One declaration or statement of a failure. */
export interface AdaLine {
  text: string;
  isDeclaration: boolean;
  /** It raises an exception that is intended. */
  raises?: boolean;
  /** It uses a hand-written generator, which must get these choices. */
  draws?: Draw[];
}

/** Writes the steps of a walk as Ada. Each value that a step gives a variable of the walk gets a new name. */
class Lister {
  readonly lines: AdaLine[] = [];
  private readonly variables = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly subject: TestedPackage) {}

  add({ operation, slots }: WalkStep, { made: values, mark }: StepRecord): void {
    const { parameters, callee, result, isOverloaded } = operation;
    const made = [...values];
    const pooled = parameters.filter(({ isPooled }) => isPooled);
    const placeOf = (operand: Operand): string => `${operand.type.root} ${slots[pooled.indexOf(operand)] ?? 0}`;
    const actuals = new Map(pooled.map((operand) => [operand, this.variables.get(placeOf(operand)) ?? '']));
    const constraint = (): string => made.shift()?.image.replace(/.+/, ' ($&)') ?? '';
    for (const operand of madeOperands(operation)) {
      const { image = '<>', draws } = made.shift() ?? {};
      const { name, type, mode, isAliased } = operand;
      const generator = isTransparent(type) ? undefined : this.subject.values.generatorOf(type);
      const literal = isOverloaded ? `${type.text}'${image.startsWith('(') ? image : `(${image})`}` : image;
      if (generator) actuals.set(operand, this.declare(name, `${type.text} := ${generator.text.trim()}`, draws));
      else if (mode === 'in' && !isAliased) actuals.set(operand, literal);
      else actuals.set(operand, this.declare(name, `${isAliased ? 'aliased ' : ''}${type.text} := ${image}`));
    }
    const raises = mark === STEP_MARKS.intended;
    for (const operand of parameters.filter(isFresh)) {
      const name = this.declare(
        operand.name,
        this.aliasing(operand.type) + operand.type.text + (operand.isPooled ? constraint() : ''),
      );
      actuals.set(operand, name);
      if (operand.isPooled && !raises) this.variables.set(placeOf(operand), name);
    }
    const list = parameters.map((operand) => association(operand, actuals.get(operand) ?? '')).join(', ');
    const call = callee && callee + (list && ` (${list})`);
    if (!result) this.lines.push({ text: `${call ?? ''};`, isDeclaration: false, raises });
    else if (result.text.includes(' '))
      this.lines.push({ text: `if ${call ?? ''} = null then null; end if;`, isDeclaration: false, raises });
    else
      this.keep(
        result,
        result.text + (call ? ` := ${call}` : constraint()),
        raises,
        keepsResult(this.subject, operation) ? slots.at(-1) : undefined,
      );
  }

  /** For a variable that some operation may point to. */
  private aliasing({ root }: AdaType): string {
    const isAliased = ({ parameters }: WalkOperation): boolean =>
      parameters.some((each) => each.isAliased && each.type.root === root);
    return this.subject.operations.some(isAliased) ? 'aliased ' : '';
  }

  private keep(type: AdaType, definition: string, raises: boolean, slot?: number): void {
    if (raises)
      this.lines.push({ text: `declare Result : ${definition}; begin null; end;`, isDeclaration: false, raises });
    else if (slot === undefined) this.declare('Result', `constant ${definition}`);
    else
      this.variables.set(`${type.root} ${slot}`, this.declare(lastPart(type.text), this.aliasing(type) + definition));
  }

  private declare(stem: string, definition: string, draws?: Draw[]): string {
    const count = (this.counts.get(stem.toLowerCase()) ?? 0) + 1;
    this.counts.set(stem.toLowerCase(), count);
    this.lines.push({ text: `${stem}_${count} : ${definition};`, isDeclaration: true, draws });
    return `${stem}_${count}`;
  }
}

export function listingOf(subject: TestedPackage, { walk, records }: Shrunk): AdaLine[] {
  const lister = new Lister(subject);
  for (const [index, record] of records.entries()) lister.add(walk.steps[index] as WalkStep, record);
  return lister.lines;
}
