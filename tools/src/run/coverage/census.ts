import { join } from 'node:path';
import type { Store } from '../../cache/store.js';
import { libraryFiles, wholeLibrary, type MeasuredFile } from '../../coverage/library-files.js';
import type { Coverage, Method } from '../../coverage/model.js';
import { compileCheck } from '../../drivers/compile-check/compile-check.js';
import type { Driver } from '../../drivers/driver.js';
import { UsageError } from '../../errors.js';
import type { Entry } from '../../plan/catalogue.js';
import { searchPathOf, type Plan, type Planner } from '../../plan/planner.js';
import { gnat } from '../../toolchain/gnat.js';
import { execute } from '../execute.js';
import { findRecord, keepRecord, type TestRecord } from '../record.js';
import { openScratch } from '../scratch.js';
import { CENSUS_DRIVER, partOf } from './measured.js';

/** All that one library has to cover. A test stages only the units that it reaches, so no test can tell. */
export interface Census {
  files: MeasuredFile[];
  coverage: Coverage | undefined;
  /** Why there is no `coverage`. */
  problem: string | undefined;
}

/** It is no Nx task, since a library outside the workspace has no project. The store keeps its result. */
function entryOf(library: string, method: Method, { workspace }: Planner): Entry {
  const driver: Driver = {
    ...compileCheck,
    name: CENSUS_DRIVER,
    target: 'test',
    needs: () => ({ tools: [gnat], ada: wholeLibrary(library) }),
    run: async (_, run) => (await import('../../coverage/meter.js')).takeCensus(run, method),
  };
  const name = `${CENSUS_DRIVER}-${library}`;
  const root = join('.libraries', library);
  const yaml = { label: 'workspace.json', source: '', fields: {} };
  const test = { name, path: name, folder: join(workspace.root, root), driver: CENSUS_DRIVER, yaml };
  return { test, project: name, root, targets: [], runnable: { driver, settings: { large: false, jobs: 0 } } };
}

async function recordOf(plan: Plan, planner: Planner, store: Store): Promise<TestRecord> {
  const kept = planner.keptIn(store);
  const { place, record: stored } = await findRecord(kept, plan.key, searchPathOf(plan));
  if (stored) return stored;
  const scratch = openScratch(planner);
  const record = await execute(plan, { planner, store, scratch }, () => undefined).finally(scratch.close);
  keepRecord(kept, place, record);
  return record;
}

export async function censusOf(library: string, method: Method, planner: Planner, store: Store): Promise<Census> {
  const plan = await planner.plan(entryOf(library, method, planner));
  if ('decided' in plan) throw new UsageError(`The library ${library} cannot be measured: ${plan.decided.message}`);
  const record = await recordOf(plan, planner, store);
  const { failsRun, message, log } = record.result;
  const said = log.split('\n').slice(-20).join('\n');
  return {
    files: plan.tree ? libraryFiles(plan.tree) : [],
    coverage: partOf(record).coverage,
    problem: failsRun
      ? `The library ${library} could not be read whole, so the units that no test reaches are missing: ${message}\n${said}`
      : undefined,
  };
}
