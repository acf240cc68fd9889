import { basename, isAbsolute, join, resolve } from 'node:path';
import { attribute, valuesLike, type Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import { isFolder, namesIn } from '../files/read.js';
import { withEmptyVariables } from '../process/variables.js';
import { fileWrittenBy, firstLine, simpleTool } from './probing.js';
import type { Toolbox, ToolSpec } from './toolbox.js';

export interface GnatFacts {
  /** gprconfig's answer for native Ada, which gprbuild would otherwise work out again for each build. */
  configuration?: string;
  /** Where the compiler looks for installed projects. */
  projectFolders: string[];
  /** The value of `Project'Target` in a native build. */
  target?: string;
}

/** gprbuild, with the compiler, binder, linker and run-time library that it drives. */
export const gnat: ToolSpec<GnatFacts> = {
  name: 'gprbuild',
  companions: ['gprconfig', 'gcc', 'g++', 'gnatls', 'gnatbind', 'as', 'ld'],
  install: 'run "apt-get install gnat gprbuild", or "alr toolchain --select"',
  async probe({ path, which, ask, askUnobserved }) {
    const [configuration, listing, version] = await Promise.all([
      // It looks at every program on PATH. The compiler that it picks is asked below.
      fileWrittenBy((file) =>
        askUnobserved(which('gprconfig') ?? 'gprconfig', '--batch', '-q', '--config=Ada', '-o', file),
      ),
      // The variables would add their own folders to the list.
      ask(...withEmptyVariables(['GPR_PROJECT_PATH', 'ADA_PROJECT_PATH'], 'gnatls', '-v')),
      ask(path, '--version'),
    ]);
    const setting = (name: string): string | undefined =>
      new RegExp(`for ${name} *\\("Ada"\\) use "([^"]+)"`).exec(configuration ?? '')?.[1];
    const driver = setting('Driver') ?? 'gcc';
    const runtime = setting('Runtime_Dir');
    const compilers = await Promise.all(['gnat1', 'cc1'].map((name) => ask(driver, `-print-prog-name=${name}`)));
    const runtimes = runtime ? ['', ...namesIn(runtime).filter((name) => name.startsWith('rts-'))].sort() : [];
    const projectFolders = (listing?.split('Project Search Path:')[1] ?? '').split('\n').map((line) => line.trim());
    return {
      version: `${setting('Toolchain_Version') ?? 'no Ada compiler'}, ${firstLine(version)}`,
      facts: {
        configuration,
        projectFolders: projectFolders.filter((folder) => isAbsolute(folder)),
        target: /for Target use "(.+)"/.exec(configuration ?? '')?.[1],
      },
      files: [
        driver,
        ...compilers.map(firstLine),
        ...runtimes.map((name) => join(runtime ?? '', name, 'adalib', 'libgnat.a')),
      ].filter((file) => isAbsolute(file)),
    };
  },
};

/** gprconfig's answer for native compilers of these languages, if it finds one for each. */
export function configurationFor(languages: readonly string[]): ToolSpec<string | undefined> {
  return {
    ...gnat,
    name: `gprconfig for ${languages.join()}`,
    program: 'gprconfig',
    async probe({ path, ask }) {
      const choices = languages.map((language) => `--config=${language}`);
      const text = await fileWrittenBy((file) => ask(path, '--batch', '-q', ...choices, '-o', file));
      const found = [...(text ?? '').matchAll(/for Driver *\("(.+?)"\)/g)].map(([, name]) => name?.toLowerCase());
      return { version: '', facts: languages.every((each) => found.includes(each)) ? text : undefined, files: [] };
    },
  };
}

/** Whether the compiler's output has a warning or a style message, either of which a project can make an error. */
export const hasWarnings = (output: string): boolean => /warning|\(style\)/.test(output);

/** The compilers and linkers that projects choose in the place of the native ones. */
export function chosenCompilers(projects: readonly Project[]): ToolSpec[] {
  const names = projects.flatMap((project) => [
    ...attribute(project, 'target').map((target) => `${target}-gcc`),
    ...valuesLike(project, /^(compiler|binder|linker)\.driver(\(|$)/),
  ]);
  return [...new Set(names)].filter(Boolean).map((name) => simpleTool(name, ''));
}

/** Throws if gprconfig finds no compiler for the target and the run-time library that a project asks for. */
export async function requireToolchain(project: Project, tools: Toolbox): Promise<void> {
  const [target] = attribute(project, 'target');
  const [runtime] = attribute(project, 'runtime(ada)');
  if (!target && !runtime) return;
  const folder = resolve(project.folder, runtime ?? '');
  const language = `--config=Ada,,${runtime && isFolder(folder) ? folder : (runtime ?? '')}`;
  const gprconfig = tools.which('gprconfig') ?? 'gprconfig';
  const configuration = await fileWrittenBy((file) =>
    tools.ask(gprconfig, '--batch', '-q', language, ...(target ? [`--target=${target}`] : []), '-o', file),
  );
  if (/for Driver +\("Ada"\)/.test(configuration ?? '')) return;
  const wanted = [target && `the target ${target}`, runtime && `the run-time library ${runtime}`].filter(Boolean);
  throw new TestError(
    `${basename(project.path)} asks for ${wanted.join(' and ')}, which no compiler on PATH has. Install one that does.`,
  );
}
