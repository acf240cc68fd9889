/**
 * A property, by its position in the model, or a bound on how many of some formulas hold.
 * Every connective of the language is such a bound.
 */
export type Formula = number | { least: number; most: number; of: readonly Formula[] };

/** One character a property, `1` where it holds. A solution of the logic is a partition. */
export type Description = string;

export const all = (of: readonly Formula[]): Formula => ({ least: of.length, most: of.length, of });
export const some = (of: readonly Formula[]): Formula => ({ least: 1, most: of.length, of });
export const none = (of: readonly Formula[]): Formula => ({ least: 0, most: 0, of });
export const exactlyOne = (of: readonly Formula[]): Formula => ({ least: 1, most: 1, of });
export const atMostOne = (of: readonly Formula[]): Formula => ({ least: 0, most: 1, of });
export const not = (formula: Formula): Formula => none([formula]);
export const xor = (left: Formula, right: Formula): Formula => exactlyOne([left, right]);
export const iff = (left: Formula, right: Formula): Formula => not(xor(left, right));
export const implies = (left: Formula, right: Formula): Formula => some([not(left), right]);

/** The truth of a bound, when so many of its formulas hold and so many are still open. */
export function truthAt({ least, most }: Exclude<Formula, number>, holding: number, open: number): boolean | undefined {
  if (holding > most || holding + open < least) return false;
  return holding >= least && holding + open <= most ? true : undefined;
}

/** The formula's truth, or undefined while it depends on a property that is still open. */
export function formulaTruth(formula: Formula, property: (index: number) => boolean | undefined): boolean | undefined {
  if (typeof formula === 'number') return property(formula);
  let holding = 0;
  let open = 0;
  for (const part of formula.of) {
    const truth = formulaTruth(part, property);
    if (truth === undefined) open++;
    else if (truth) holding++;
  }
  return truthAt(formula, holding, open);
}

export function holds(formula: Formula, description: Description): boolean {
  return formulaTruth(formula, (index) => description[index] === '1') === true;
}

export function propertiesIn(formula: Formula): number[] {
  return typeof formula === 'number' ? [formula] : formula.of.flatMap(propertiesIn);
}

export function conjunctsOf(formula: Formula): Formula[] {
  const isConjunction =
    typeof formula !== 'number' && formula.least === formula.of.length && formula.most >= formula.least;
  return isConjunction ? formula.of.flatMap(conjunctsOf) : [formula];
}

export function toSmt(formula: Formula, property: (index: number) => string): string {
  if (typeof formula === 'number') return property(formula);
  const holding = `(+ 0 0 ${formula.of.map((part) => `(ite ${toSmt(part, property)} 1 0)`).join(' ')})`;
  return `(<= ${formula.least} ${holding} ${formula.most})`;
}
