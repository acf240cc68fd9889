import { remember } from '../../../files/memo.js';
import type { Layout } from '../symbolic/range.js';
import { readBlocks, type Block } from './blocks.js';
import { ControlFlow, type Schedule } from './control-flow.js';
import { isSsaName, withoutUids } from './statements.js';
import { addLayout, layoutNamed, readLayouts, sameLayout, type Layouts } from './type-dump.js';

export interface UnitDumps {
  ssa: string;
  types: string;
  constants: Map<string, Buffer>;
}

export interface Subprogram {
  /** As in Ada, in lower case. */
  name: string;
  /** Finds a subprogram that this one calls, by its symbol. */
  callee: (symbol: string) => Subprogram | undefined;
  /** The bytes of a constant that it reads, by its symbol. */
  constant: (symbol: string) => Buffer | undefined;
  parameters: { variable: string; layout?: Layout }[];
  /** The variables that live in its own frame, by the name that the dump gives them. */
  variables: Set<string>;
  /** For each SSA name that is an integer. */
  layouts: Layouts;
  /** The type of each variable and SSA name, to name it in a message. */
  types: Map<string, string>;
  entry: number;
  schedule: Schedule;
  /** By block. */
  phis: Map<number, Block['phis']>;
  /** The construct that keeps all of it from being evaluated. */
  unsupported?: string;
}

const SAME_TYPE = /^([-+*/%&|^~]|[/%]\[\w+\]|(NEGATE|ABS|MIN|MAX|REALPART|IMAGPART)_EXPR)$/;
const SHIFT = /^r?(<<|>>)$/;

/** GIMPLE converts explicitly, so the names that are copied or combined with one another have one layout. */
function spreadLayouts(blocks: readonly Block[], layouts: Layouts): void {
  const groups = blocks
    .flatMap(({ phis, statements }) => [
      ...phis.map(({ target, from }) => [target, ...from.values()]),
      ...statements.map((statement) => {
        if (statement.kind === 'copy') return [statement.target, statement.source];
        if (statement.kind !== 'compute') return [];
        const { target, operator, operands } = statement;
        return [target, ...operands.slice(0, SAME_TYPE.test(operator) ? 2 : SHIFT.test(operator) ? 1 : 0)];
      }),
    ])
    .map((group) => group.filter(isSsaName));
  for (let changed = true; changed;) {
    changed = false;
    for (const group of groups) {
      const layout = group.map((name) => layouts.get(name)).find(Boolean);
      for (const name of layout ? group.filter((member) => !layouts.get(member)) : []) {
        layouts.set(name, layout);
        changed = true;
      }
    }
  }
}

function readSubprogram(text: string, known: Layouts[], links: Pick<Subprogram, 'callee' | 'constant'>): Subprogram {
  const [, list = '', declarations = ''] = /^.* \((.*)\)\n\{\n((?: {2}[^<].*\n)*)/m.exec(text) ?? [];
  const declared = (line: string): { variable: string; type: string; layout?: Layout } => {
    const [, type = '', variable = ''] = /^(.*) (\S+)$/.exec(line.replace(/( \[value-expr: .*\])?;$/, '').trim()) ?? [];
    return { variable, type, layout: layoutNamed(type, known) };
  };
  const parameters = list === '' ? [] : list.split(', ').map(declared);
  const locals = declarations
    .split('\n')
    .filter((line) => line !== '' && !/^ *(static|extern) /.test(line))
    .map(declared);
  const blocks = readBlocks(text);

  // An SSA name is declared itself, or is a version of a variable, whose name another variable may share.
  // A variable X_1 is not version 1 of X, so variables are kept under their names with an underscore.
  const keyOf = (variable: string): string => (isSsaName(variable) ? variable : `${withoutUids(variable)}_`);
  const byKey: Layouts = new Map();
  const types = new Map<string, string>();
  for (const { variable, type, layout } of [...parameters, ...locals]) {
    addLayout(byKey, keyOf(variable), layout);
    types.set(keyOf(variable), withoutUids(type));
  }
  const layouts: Layouts = new Map();
  for (const [name, stem = ''] of text.matchAll(/(?<![\w.])([\w.]*_)\d+(?:\(D\))?(?![\w.])/g)) {
    const key = byKey.has(name) ? name : stem;
    layouts.set(name, byKey.get(key));
    types.set(name, types.get(key) ?? 'unknown');
  }
  for (const statement of blocks.flatMap(({ statements }) => statements)) {
    if (statement.kind !== 'convert') continue;
    const [stated, written] = [layouts.get(statement.target), layoutNamed(statement.type, known)];
    layouts.set(statement.target, stated && written && !sameLayout(stated, written) ? undefined : (stated ?? written));
  }
  spreadLayouts(blocks, layouts);

  const flow = new ControlFlow(blocks);
  const localNames = new Set(locals.map(({ variable }) => withoutUids(variable)));
  const hidden = parameters.map(({ variable }) => withoutUids(variable)).find((name) => localNames.has(name));
  let unsupported: string | undefined;
  if (hidden) unsupported = `a variable that hides the parameter ${hidden}`;
  if (flow.callsWhileUnwinding()) unsupported = 'finalization';
  if (/^ +eh_dispatch |__builtin_eh_pointer/m.test(text)) unsupported = 'an exception handler';
  return {
    name: /^;; Function (\S+)/.exec(text)?.[1] ?? '',
    ...links,
    parameters,
    variables: new Set([...parameters, ...locals].map(({ variable }) => variable)),
    layouts,
    types,
    entry: blocks[0]?.id ?? 0,
    schedule: flow.schedule(),
    phis: new Map(blocks.map(({ id, phis }) => [id, phis])),
    unsupported,
  };
}

/** The subprograms of a build, as GCC has them before it optimises. Each is read when it is first called. */
export class CompiledCode {
  private readonly exported = new Map<string, (() => Subprogram)[]>();

  constructor(units: readonly UnitDumps[]) {
    const everywhere: Layouts = new Map();
    // A symbol with a dot is private to its unit.
    const shared = new Map(
      units.flatMap(({ constants }) => [...constants].filter(([symbol]) => !symbol.includes('.'))),
    );
    for (const { ssa, types, constants } of units) {
      const layouts = readLayouts(types);
      for (const [name, layout] of layouts) addLayout(everywhere, name, layout);
      const own = new Map<string, () => Subprogram>();
      const read = new Map<string, Subprogram>();
      const links: Pick<Subprogram, 'callee' | 'constant'> = {
        callee: (symbol) => own.get(symbol)?.() ?? this.find(symbol),
        constant: (symbol) => constants.get(symbol) ?? shared.get(symbol),
      };
      for (const text of ssa.split(/^(?=;; Function )/m)) {
        const symbol = /^;; Function \S+ \(([^,]+),/.exec(text)?.[1];
        if (!symbol) continue;
        const get = (): Subprogram => remember(read, symbol, () => readSubprogram(text, [layouts, everywhere], links));
        own.set(symbol, get);
        remember(this.exported, symbol, () => []).push(get);
      }
    }
  }

  find(symbol: string): Subprogram | undefined {
    const [only, another] = this.exported.get(symbol) ?? [];
    return another ? undefined : only?.();
  }
}
