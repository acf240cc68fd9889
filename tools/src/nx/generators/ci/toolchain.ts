import type { Needs } from '../../../drivers/driver.js';
import type { Libraries } from '../../../library/libraries.js';
import { readCatalogue } from '../../../plan/catalogue.js';
import { gatherInputs } from '../../../plan/inputs.js';
import type { Pipeline } from './pipeline.js';

const ALR_ZIP = 'https://github.com/alire-project/alire/releases/download/v2.1.0/alr-2.1.0-bin-x86_64-linux.zip';
const ALIRE_PREFIX = '$HOME/ada-tools';

const DEBIAN_PACKAGES = new Map([
  ['gprbuild', ['gnat', 'gprbuild']],
  ['gnat', ['gnat']],
  ['gcc', ['gnat']],
  ['gcov', ['gnat']],
  ['why3', ['why3', 'z3']],
  ['z3', ['z3']],
  ['cvc4', ['cvc4']],
  ['cvc5', ['cvc5']],
  ['python3', ['python3']],
]);
/** Debian has neither. Each comes with the compiler of its own release. */
const ALIRE_CRATES = new Map([
  ['gnatprove', 'gnatprove^14'],
  ['gnatcov', 'gnatcov'],
]);

/** The tools without which some test of the workspace cannot run. */
export function toolsOfTests(libraries: Libraries): string[] {
  const tools = new Set<string>();
  for (const { test, runnable } of readCatalogue(libraries)) {
    if (!runnable) continue;
    // Only the driver's word is wanted: the Ada sources may be in an installation that this machine lacks.
    const needs: typeof runnable.driver.needs = (...given): Needs => ({
      tools: runnable.driver.needs(...given).tools,
    });
    try {
      const inputs = gatherInputs(test, { ...runnable, driver: { ...runnable.driver, needs } }, libraries, {});
      for (const { name } of inputs.needs.tools) tools.add(name);
    } catch {
      // The test reports this itself when it runs.
    }
  }
  return [...tools].sort();
}

export interface Installation extends Pick<Pipeline, 'installTools' | 'toolFolder'> {
  /** The tools that the user must add a step for. */
  unknown: string[];
}

/** How a Debian or Ubuntu machine gets these tools. With `alr` among them, the crate brings its own compiler and prover. */
export function installationOf(tools: readonly string[]): Installation {
  const crates = tools.flatMap((tool) => ALIRE_CRATES.get(tool) ?? []);
  const usesAlire = crates.length > 0 || tools.includes('alr');
  const fromDebian = tools.flatMap((tool) => DEBIAN_PACKAGES.get(tool) ?? []);
  const packages = usesAlire
    ? [...fromDebian.filter((name) => name !== 'gnat' && name !== 'gprbuild'), 'unzip']
    : ['gnat', 'gprbuild', ...fromDebian];
  const fromAlire = [
    `curl -fsSL -o /tmp/alr.zip ${ALR_ZIP}`,
    `unzip -qo /tmp/alr.zip bin/alr -d "${ALIRE_PREFIX}"`,
    `"${ALIRE_PREFIX}/bin/alr" -n install --prefix="${ALIRE_PREFIX}" ${['gnat_native^14', 'gprbuild', ...crates].join(' ')}`,
  ];
  return {
    installTools: (sudo) => [
      `${sudo}apt-get update -qq`,
      `${sudo}apt-get install -y -qq ${[...new Set(packages)].join(' ')}`,
      ...(usesAlire ? fromAlire : []),
    ],
    toolFolder: usesAlire ? `${ALIRE_PREFIX}/bin` : undefined,
    unknown: tools.filter((tool) => tool !== 'alr' && !DEBIAN_PACKAGES.has(tool) && !ALIRE_CRATES.has(tool)),
  };
}
