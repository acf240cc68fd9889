import { basename, dirname, parse } from 'node:path';
import { factsOf } from '../ada/source-facts.js';
import { TestError } from '../errors.js';
import type { ClientFiles } from '../projects/client-files.js';
import type { ProjectNeed } from '../projects/project-tree.js';

export const DEFAULT_PROJECT = 'test.gpr';

/** The main procedures at the top of the test's directory, as file names. */
export function mainsOf({ files }: ClientFiles): string[] {
  const bodies = [...files].filter(([path]) => /^[^/]+\.adb$/.test(path));
  return bodies.flatMap(([path, file]) => (factsOf(file).couldBeMain ? [path] : []));
}

function chooseMain(client: ClientFiles, binary: string): string {
  const mains = mainsOf(client);
  const main = [`${basename(binary)}.adb`, 'test.adb', 'main.adb'].find((name) => client.files.has(name));
  const [only] = mains;
  if (main) return main;
  if (only !== undefined && mains.length === 1) return only;
  throw new TestError(
    `The test has no ${DEFAULT_PROJECT}, and ${mains.length === 0 ? 'no main procedure' : `several main procedures (${mains.join(', ')})`}. ` +
      'Call the one to run test.adb, or add a project file.',
  );
}

/** A project of the test. The default one is generated if it is absent, to build `binary` or `main` if one is given. */
export function clientProject(file: string, binary?: string, main?: string, assertions?: boolean): ProjectNeed {
  if (file !== DEFAULT_PROJECT) return { file };
  return {
    file,
    fallback(client) {
      if (binary === undefined)
        return { name: 'Test', assertions, mains: main === undefined ? {} : { [main]: parse(main).name } };
      const mains = { [main ?? chooseMain(client, binary)]: basename(binary) };
      return { name: 'Test', assertions, mains, programFolder: dirname(binary) };
    },
  };
}

/** The same project, with a folder for sessions if it is generated. */
export function withProofFolder(need: ProjectNeed): ProjectNeed {
  if (!('file' in need) || !need.fallback) return need;
  const { fallback } = need;
  return { ...need, fallback: (client) => ({ ...fallback(client), proofFolder: 'proof' }) };
}
