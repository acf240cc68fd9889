import { isSsaName, numberIn, withoutUids } from '../gimple/statements.js';
import type { Subprogram } from '../gimple/subprograms.js';
import type { Layout } from './range.js';
import { Unsupported, type State, type SymbolicValue } from './state.js';
import type { Term, Terms } from './terms.js';

/** A value by the paths of its components. A scalar is one component with an empty path. */
export type Components = [path: string, value: SymbolicValue][];

const isWithin = (path: string, whole: string): boolean =>
  path.startsWith(whole) && (path.length === whole.length || path[whole.length] === '.');

/** One call of a subprogram: where its operands are. */
export class Frame {
  private readonly prefix: string;

  /** `chain` is the address of the variables of the subprogram around it. */
  constructor(
    private readonly terms: Terms,
    readonly subprogram: Subprogram,
    readonly depth: number,
    private readonly chain?: SymbolicValue,
  ) {
    this.prefix = `${depth}:`;
  }

  /** Empty for what has not been set. */
  read(state: State, operand: string): Components {
    const value = this.direct(state, operand);
    if (value !== undefined) return [['', value]];
    if (isSsaName(operand)) return [];
    const path = this.pathOf(state, operand);
    const scalar = state.memory.get(path);
    if (scalar !== undefined) return [['', scalar]];
    return [...state.memory].flatMap(([key, part]) => (isWithin(key, path) ? [[key.slice(path.length), part]] : []));
  }

  integer(state: State, operand: string): Term {
    const [[path, value] = []] = this.read(state, operand);
    if (value === undefined) throw new Unsupported(`a variable that may have no value`);
    if (path !== '' || typeof value === 'string') throw new Unsupported('an access value or an address');
    return value;
  }

  write(state: State, target: string, components: Components): void {
    if (isSsaName(target)) {
      state.bounds.delete(target);
      const [[path, value] = []] = components;
      if (path === '' && value !== undefined) state.names.set(target, value);
      else state.names.delete(target);
      return;
    }
    const path = this.pathOf(state, target);
    if (!state.memory.delete(path)) this.forget(state, (key) => isWithin(key, path));
    for (const [suffix, value] of components) state.memory.set(path + suffix, value);
  }

  layoutOf(name: string): Layout {
    const layout = this.subprogram.layouts.get(name);
    if (!layout) throw new Unsupported(`a value of type ${this.subprogram.types.get(name) ?? 'unknown'}`);
    return layout;
  }

  enter(state: State, actuals: Components[]): void {
    const { parameters } = this.subprogram;
    if (actuals.length !== parameters.length) throw new Unsupported('a call that does not fit its subprogram');
    for (const [index, { variable, layout }] of parameters.entries()) {
      // A caller may widen a small integer to pass it.
      const actual = (actuals[index] ?? []).map(([path, value]): Components[number] => [
        path,
        layout && typeof value === 'object' ? this.terms.wrap(value, layout) : value,
      ]);
      this.write(state, variable, actual);
      const [[path, value] = []] = actual;
      if (path === '' && value !== undefined) state.names.set(`${withoutUids(variable)}(D)`, value);
    }
  }

  leave(state: State): void {
    this.forget(state, (key) => key.startsWith(this.prefix));
  }

  private forget({ memory }: State, isGone: (key: string) => boolean): void {
    for (const key of memory.keys()) if (isGone(key)) memory.delete(key);
  }

  private direct(state: State, operand: string): SymbolicValue | undefined {
    const named = state.names.get(operand);
    if (named !== undefined) return named;
    const number = numberIn(operand);
    if (number !== undefined) return this.terms.constant(number);
    if (/^CHAIN\.\d+_\d+\(D\)$/.test(operand)) return this.chain;
    if (/^[\w.]+\(D\)$/.test(operand)) return state.names.get(operand.replace(/_\d+\(D\)$/, '(D)'));
    if (operand.startsWith('&FRAME.')) return `&${this.pathOf(state, operand.slice(1))}`;
    return /^[&"]/.test(operand) ? operand : undefined;
  }

  private pathOf(state: State, place: string): string {
    if (place.includes('[')) throw new Unsupported('an array that is not a constant table');
    if (place.includes('___XV')) throw new Unsupported('a record with variants');
    // Two variables of a frame may share a name, so they keep their numbers. Those of components differ between units.
    const [, pointer, member, components = ''] = /^(.+)->(.*?D\.\d+)(.*)$/.exec(place) ?? [];
    if (pointer && member) {
      const address = this.direct(state, pointer);
      if (typeof address !== 'string' || !/^&\d+:/.test(address))
        throw new Unsupported('an access value, or a parameter passed by reference');
      return `${address.slice(1)}.${member}${withoutUids(components)}`;
    }
    const [, variable = place, rest = ''] = /^(.*?D\.\d+)(.*)$/.exec(place) ?? [];
    if (!this.subprogram.variables.has(variable))
      throw new Unsupported(`the global variable ${withoutUids(variable).replaceAll('__', '.')}`);
    const [, first = '', others = ''] = /^(\..*?D\.\d+)?(.*)$/.exec(rest) ?? [];
    return this.prefix + variable + (variable.startsWith('FRAME.') ? first : withoutUids(first)) + withoutUids(others);
  }
}
