import { basename } from 'node:path';
import { filesBuilt, rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import { linksSharedLibrary } from './shipped.js';
import { addressOf, DATA_START, symbolsOf, type LinkSymbol } from './symbols.js';

/** Above this, copying the data takes longer than starting a process. */
const MAX_RESTORED_MIB = 4;

/** What the compiler and the run-time library offer that keeps no state outside the program's data and heap. */
const SELF_CONTAINED = new RegExp(
  `^(${[
    'mem(cpy|move|set|cmp)$|strlen$|_GLOBAL_OFFSET_TABLE_$|_Unwind_Resume$|__stack_chk_fail$|__(u?(div|mod|divmod)|mulo?v?)[dt]i[34]$',
    '__(fix(uns)?[sdx]fti|float(un)?ti[sdx]f|gnat_mulv(64|128))$',
    '(a?(sin|cos|tan)h?|exp|log|pow|sqrt)[fl]?$',
    '(constraint|program|storage|tasking|numeric)_error$|_abort_signal$|nx_harness_|__cyg_profile_|__gcov_|xcov_|gcvrt__|gnatcov_rts',
    '__gnat_(rcheck_|raise_|reraise|malloc$|free$|(begin|end)_handler|personality|(all_)?others_value|set_exception_parameter)',
    'ada__(assertions|calendar|characters|containers|exceptions|finalization|io_exceptions|numerics|streams(?!__stream_io)|strings|tags)_',
    'ada__(\\w+_)?text_io__(put|new_line)|interfaces__(?!c_streams)',
    'system__(arith_|assertions|atomic_|bignums__|bit_?|boolean_array|compare_array|concat_|exception_table|exn_|exp_|fat_|finalization_|fore_)',
    'system__(img_|pack_|pool_|put_images|return_stack|scalar_values|secondary_stack|soft_links|standard_library|storage_|stream_attr)',
    'system__(strings__|val_|wch_|wid_)|_ada_system__address_image$',
  ].join('|')})`,
);

/** Coverage counters, and the books of the code that writes them, which must add up over all cases. */
const COUNTER = /^(__gcov|gcov_|xcov_|gcvrt|gnatcov_rts)/;

/** Either the parts of the data to put back after each case, as offsets and lengths, or why each needs a process. */
export type Isolation = { restored: number[] } | { reason: string };

export function objectsUnderTest(run: TestRun): string[] {
  return filesBuilt(run, rootProject(run), '.o').filter(
    (path) => !/^(b__|nx_(harness|tasks)[-.]|gnatcov_rts|gcvrt)/.test(basename(path)),
  );
}

function partsToRestore(symbols: readonly LinkSymbol[]): Isolation {
  const [start, end] = [addressOf(symbols, DATA_START), addressOf(symbols, '_end')];
  const hasRuntime = symbols.some(({ name, isDefined }) => name === '__gnat_malloc' && isDefined);
  if (!start || !end || !hasRuntime) return { reason: 'the run-time library is not part of the program' };
  if (end - start > MAX_RESTORED_MIB * 2 ** 20)
    return { reason: `the program has over ${MAX_RESTORED_MIB} MiB of data` };
  const kept = symbols.filter(({ name, address }) => COUNTER.test(name) && address >= start && address < end);
  const restored: number[] = [];
  let from = start;
  for (const { address, size } of [...kept.sort((a, b) => a.address - b.address), { address: end, size: 0 }]) {
    if (address > from) restored.push(from - start, address - from);
    from = Math.max(from, address + size);
  }
  return { restored };
}

/** Restoring memory in place is safe only if the code under test calls nothing that keeps state elsewhere. */
export async function chooseIsolation(run: TestRun, linked: readonly LinkSymbol[]): Promise<Isolation> {
  if (linksSharedLibrary(run)) return { reason: 'the program uses a shared library' };
  const symbols = await symbolsOf(run, objectsUnderTest(run));
  const defined = new Set(symbols.flatMap(({ name, isDefined, isGlobal }) => (isDefined && isGlobal ? [name] : [])));
  const outside = symbols.find(
    ({ name, isDefined, isPerThread }) => isPerThread || !(isDefined || defined.has(name) || SELF_CONTAINED.test(name)),
  );
  if (outside) return { reason: `the code uses ${outside.name}` };
  return partsToRestore(linked);
}
