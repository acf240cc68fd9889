import type { ClientFiles } from '../projects/client-files.js';
import type { GeneratedProject } from '../projects/default-project.js';
import type { AdaNeeds } from '../projects/project-tree.js';
import { list, positiveNumberField, scenarioFields, text } from '../suite/fields.js';
import { gnat } from '../toolchain/gnat.js';
import { simpleTool } from '../toolchain/probing.js';
import type { ToolSpec } from '../toolchain/toolbox.js';
import { addShipped } from './shipped.js';

export const MAIN = 'nx_main';
export const PROJECT_FILE = 'nx_harness.gpr';
export const OBJECT_FOLDER = 'nx_obj';
export const RUNTIME_FOLDER = 'nx_harness';

export const nm = simpleTool('nm', 'run "apt-get install binutils"');

export const unitName = text.regex(/^[A-Za-z]\w*(\.[A-Za-z]\w*)*$/, { error: 'expected the name of an Ada unit' });

/** The keys of every driver that runs cases in the harness. */
export const harnessFields = {
  ...scenarioFields,
  with: list(unitName).default([]).describe('The Ada units that the test names. Each is also used.'),
  declare: text.default('').describe('Ada declarations, elaborated afresh for each case.'),
  case_timeout: positiveNumberField().default(10).describe('Seconds after which one case counts as a hang.'),
};

export interface HarnessSettings {
  with: string[];
  declare: string;
  case_timeout: number;
}

const PROJECT: GeneratedProject = {
  name: 'Nx_Harness',
  mains: { [`${MAIN}.adb`]: MAIN },
  sourceFolders: ['.', RUNTIME_FOLDER],
  objectFolder: OBJECT_FOLDER,
  // The instrumentation counts the depth of calls.
  globalSwitches: [
    '-finstrument-functions',
    '-finstrument-functions-exclude-function-list=nx_harness,nx_tasks,__cyg_profile_,__wrap_',
  ],
  declarations: [
    'package Linker is',
    `   for Switches ("${MAIN}.adb") use ("-Wl,--wrap=main,--wrap=malloc,--wrap=realloc,--wrap=free,--wrap=pthread_cond_timedwait,-z,now");`,
    'end Linker;',
  ],
};

/** The needs of a test whose main names `units`. Adds the harness's own sources to the test's, so they are hashed. */
export function harnessNeeds(client: ClientFiles, units: readonly string[]): { tools: ToolSpec[]; ada: AdaNeeds } {
  addShipped(client, RUNTIME_FOLDER, 'harness', 'tasks');
  return {
    tools: [gnat, nm],
    ada: {
      projects: [{ file: PROJECT_FILE, fallback: () => PROJECT }],
      compiles: 'mains',
      bodyMode: true,
      units: [...units],
    },
  };
}
