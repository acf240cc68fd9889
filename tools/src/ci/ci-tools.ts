import { realpathSync } from 'node:fs';
import type { Needs } from '../drivers/driver.js';
import { isWithin } from '../files/paths.js';
import { readIfPresent } from '../files/read.js';
import type { Entry } from '../plan/catalogue.js';
import { gatherInputs } from '../plan/inputs.js';
import type { Planner } from '../plan/planner.js';
import { gnat } from '../toolchain/gnat.js';
import { gnatcov } from '../toolchain/gnatcov.js';
import { gnatprove } from '../toolchain/gnatprove.js';

/** What the tests of a workspace use on this machine. A release is absent where its tool is. */
export interface ToolsInUse {
  /** Those without which some test cannot run. */
  needed: string[];
  hasCrates: boolean;
  releases: { gnat?: number; gnatprove?: number; gnatcov?: number; alr?: string };
  /** The compiler came with the system, and not from Alire or an archive. */
  isSystemCompiler: boolean;
  /** The system's code name, such as bookworm. */
  system: string | undefined;
  /** The installed project files that tests import, each with the system's package that holds it. */
  installed: Map<string, string | undefined>;
}

const majorIn = (version = ''): number | undefined => Number(/^[^,]*?\b([1-9]\d)\.\d/.exec(version)?.[1]) || undefined;

/** Only the driver's word is wanted: the Ada sources may be in an installation that this machine lacks. */
function toolsOf({ test, runnable }: Entry, { libraries }: Planner): string[] {
  if (!runnable) return [];
  const needs: typeof runnable.driver.needs = (...given): Needs => ({ tools: runnable.driver.needs(...given).tools });
  try {
    const inputs = gatherInputs(test, { ...runnable, driver: { ...runnable.driver, needs } }, libraries, {});
    return inputs.needs.tools.map(({ name }) => name);
  } catch {
    // The test reports this itself when it runs.
    return [];
  }
}

async function installedProjects(planner: Planner, entries: readonly Entry[]): Promise<ToolsInUse['installed']> {
  const { tools, libraries } = planner;
  const installed: ToolsInUse['installed'] = new Map();
  for (const entry of entries) {
    const plan = await planner.plan(entry);
    for (const { path } of ('decided' in plan ? undefined : plan.tree?.projects.projects) ?? []) {
      if (installed.has(path) || !libraries.systemFolders.some((folder) => isWithin(folder, path))) continue;
      installed.set(path, /^[\w.+-]+(?=:)/.exec((await tools.ask('dpkg-query', '--search', path)) ?? '')?.[0]);
    }
  }
  return installed;
}

export async function toolsInUse(planner: Planner, entries: readonly Entry[]): Promise<ToolsInUse> {
  const { tools, surroundings } = planner;
  const [compiler, prover, meter] = [await tools.find(gnat), await tools.find(gnatprove), await tools.find(gnatcov)];
  const why3Minor = prover?.facts.why3Minor;
  const [gcc, alr] = [tools.which('gcc'), tools.which('alr')];
  return {
    needed: [...new Set(entries.flatMap((entry) => toolsOf(entry, planner)))].sort(),
    hasCrates: entries.some(
      ({ test, runnable }) => surroundings.finder.of(test.folder, runnable?.settings ?? {}).length > 0,
    ),
    releases: {
      gnat: Number(/^GNAT (\d+)/.exec(compiler?.version ?? '')?.[1]) || undefined,
      // A build from source has no number of its own. Releases 14 to 16 came with Why3 1.6 to 1.8.
      gnatprove: majorIn(prover?.version) ?? (why3Minor && why3Minor + 8),
      gnatcov: majorIn(meter?.version),
      alr: alr && /^alr (\d+\.\d+\.\d+)\s*$/m.exec((await tools.ask(alr, '--version')) ?? '')?.[1],
    },
    isSystemCompiler: gcc === undefined || isWithin('/usr/bin', realpathSync(gcc)),
    system: /^VERSION_CODENAME=(\w+)/m.exec(readIfPresent('/etc/os-release')?.toString() ?? '')?.[1],
    installed: await installedProjects(planner, entries),
  };
}
