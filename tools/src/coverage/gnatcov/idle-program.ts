import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { attributesLike } from '../../ada/project.js';
import { stringLiteral } from '../../ada/tokens.js';
import { namesIn } from '../../files/read.js';
import { writeFile } from '../../files/write.js';
import { refuseEscapes } from '../../staging/escapes.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Build } from '../back-end.js';
import { byBaseName } from '../library-files.js';
import { instrumentedFolder } from './instrument.js';
import { ownersOf } from './units.js';

const NAME = 'nx_ada_idle';
const UNIT = /^(package body|package|procedure|function) ([\w.]+)/m;
const LANGUAGES: Partial<Record<string, string>> = { '.c': 'C', '.cpp': 'C++' };

/** gnatcov names its own units by the scheme of the project that they are for. */
function defaultFileName(name: string, source: string): string {
  const [, kind, unit] = UNIT.exec(source) ?? [];
  return unit ? `${unit.toLowerCase().replaceAll('.', '-')}${kind === 'package' ? '.ads' : '.adb'}` : name;
}

/**
 * A program that holds the counters of a whole library and none of its code. Only for the units that a trace has
 * does gnatcov tell what was missed from what has no code, or was not instrumented.
 */
export class IdleProgram {
  constructor(
    private readonly run: TestRun,
    private readonly library: Build,
    private readonly folder: string,
  ) {}

  /** Writes a project of the program and the library, and returns the switches that name it. */
  projectArgs(): string[] {
    const { run, folder } = this;
    const { root } = this.library;
    refuseEscapes(run.tree, run.setting.stage, root);
    const imported = stringLiteral(run.setting.stage.locate(root.path));
    const project = join(folder, `${NAME}.gpr`);
    writeFile(join(folder, `${NAME}.adb`), `procedure ${NAME} is\nbegin\n   null;\nend ${NAME};\n`);
    // These count only in the main project.
    const packages = ['builder', 'coverage'].filter(
      (name) => attributesLike(root, new RegExp(`^${name}\\.`)).length > 0,
    );
    const lines = [
      `with ${imported};`,
      `project ${NAME} is`,
      `   for Main use ("${NAME}.adb");`,
      ...packages.map((name) => `   package ${name} renames ${root.name}.${name};`),
      `end ${NAME};\n`,
    ];
    writeFile(project, lines.join('\n'));
    return ['-P', project];
  }

  /** Builds it from what gnatcov added to that project, so that nothing of the library is linked or elaborated. */
  async writeTrace(): Promise<void> {
    const { run, library, folder } = this;
    const { tools, cores } = run.setting;
    const alone = join(folder, 'alone');
    const libraryFiles = byBaseName(library.read);
    const owners = ownersOf(library.root, library.read).map((owner) => instrumentedFolder(run, owner));
    for (const from of [...owners, join(folder, `${NAME}-gnatcov-instr`)]) {
      for (const name of namesIn(from).filter((each) => !libraryFiles.has(each))) {
        const source = readFileSync(join(from, name));
        writeFile(join(alone, owners.includes(from) ? defaultFileName(name, source.toString('latin1')) : name), source);
      }
    }
    const languages = new Set(['Ada', ...namesIn(alone).flatMap((name) => LANGUAGES[extname(name)] ?? [])]);
    const project = [
      'with "gnatcov_rts";',
      'project Alone is',
      `   for Languages use (${[...languages].map(stringLiteral).join(', ')});`,
      `   for Main use ("${NAME}.adb");`,
      'end Alone;\n',
    ];
    writeFile(join(alone, 'alone.gpr'), project.join('\n'));
    await run.exec((await tools.require(gnat)).path, ['-q', `-j${cores}`, '-P', join(alone, 'alone.gpr')]);
    await run.exec(join(alone, NAME), []);
  }
}
