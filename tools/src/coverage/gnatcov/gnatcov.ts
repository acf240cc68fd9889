import { mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { TestError, TestFailure } from '../../errors.js';
import { namesIn } from '../../files/read.js';
import { writeFile } from '../../files/write.js';
import type { Ending, Environment } from '../../process/run-process.js';
import { compileProject, projectArgs } from '../../steps/build-project.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnatcov } from '../../toolchain/gnatcov.js';
import type { BackEnd, Build, BackEndFindings } from '../back-end.js';
import { byBaseName, labelled, type MeasuredFile } from '../library-files.js';
import { uniteBuilds } from '../merge.js';
import type { Method } from '../model.js';
import { consolidate } from './consolidate.js';
import { IdleProgram } from './idle-program.js';
import { instrument } from './instrument.js';
import { INSTRUMENTED_BUILD, runtimeFor, runtimeKindArgs, type Runtime } from './runtime.js';
import { packBuild, packFile, type Instrumented } from './traced-builds.js';

const FOLDER = 'nx-ada-coverage';
/** Instrumented code is not SPARK: its counters are volatile, and no contract on data flow names them. */
const IGNORED_PRAGMAS = [
  ...['SPARK_Mode', 'Global', 'Depends', 'Abstract_State', 'Initializes', 'Part_Of'],
  ...['Refined_State', 'Refined_Global', 'Refined_Depends'],
];

/** Instruments the library's sources with gnatcov, and leaves the test's own as they are. */
export class Gnatcov implements BackEnd {
  isInstrumented = false;
  private readonly folder: string;
  /** The builds of one test may have other sources for the same unit, so each is read by itself. */
  private readonly builds: Instrumented[] = [];
  private runtime: Runtime | undefined;

  constructor(
    private readonly run: TestRun,
    private readonly level: Method['level'],
  ) {
    this.folder = join(run.workDir, FOLDER);
  }

  environment(base: Environment): Environment {
    return this.runtime ? { ...this.runtime.addTo(base), GNATCOV_TRACE_FILE: `${this.folder}/` } : base;
  }

  async setUp(): Promise<Runtime> {
    mkdirSync(this.folder, { recursive: true });
    this.run.unfitToRecord = 'gnatcov moves the lines that messages name. Rewrite it in a run without coverage.';
    return (this.runtime = await runtimeFor(this.run.setting));
  }

  /** Takes the SID files of a build whose traces have this prefix, and the library files that they are about. */
  adopt(prefix: string, sids: readonly string[], files: readonly MeasuredFile[]): void {
    // The next build instruments again.
    const copies = sids.map((sid) => {
      const copy = join(this.folder, `${prefix}sids`, basename(sid));
      writeFile(copy, readFileSync(sid));
      return copy;
    });
    this.builds.push({ prefix, sids: [...new Set(copies)], files, traces: [] });
  }

  async build(build: Build): Promise<Ending> {
    try {
      return await this.buildInstrumented(build);
    } catch (error) {
      if (!(error instanceof TestFailure) || !this.run.repeatable) throw error;
      // Instrumenting moves lines. A plain build tells whose fault it is, and gives errors their true places.
      this.run.addToLog('The instrumented sources do not build. Without instrumentation:');
      await compileProject(this.run, build.root, { ...build.options, sharing: 'none' });
      throw new TestError('The sources build, but not as gnatcov instruments them. Try the gcov back end.');
    }
  }

  private async buildInstrumented(build: Build): Promise<Ending> {
    const { run, folder } = this;
    const { root, options } = build;
    await this.setUp();
    await this.instrument(build, projectArgs(run, root));
    if (!this.isInstrumented) return compileProject(run, root, { ...options, sharing: 'none' });
    run.generate(
      join(FOLDER, 'spark.adc'),
      IGNORED_PRAGMAS.map((name) => `pragma Ignore_Pragma (${name});\n`).join(''),
    );
    const args = [
      ...INSTRUMENTED_BUILD,
      ...runtimeKindArgs(root),
      ...(options.args ?? []),
      '-cargs:Ada',
      `-gnatec=${join(folder, 'spark.adc')}`,
    ];
    return compileProject(run, root, { ...options, args, sharing: 'none' });
  }

  harvest(): Promise<boolean> {
    const names = namesIn(this.folder).filter((name) => name.endsWith('.srctrace'));
    let isNew = false;
    for (const build of this.builds) {
      const traces = names.filter((name) => name.startsWith(build.prefix)).map((name) => join(this.folder, name));
      isNew ||= traces.length > build.traces.length;
      build.traces = traces;
    }
    return Promise.resolve(isNew);
  }

  async covered(): Promise<BackEndFindings> {
    const reports: [Instrumented, BackEndFindings['files']][] = [];
    for (const build of this.builds) if (build.traces.length > 0) reports.push([build, await this.report(build)]);
    const files = uniteBuilds(reports.map(([, found]) => found));
    if (this.level !== 'stmt+mcdc') return { files };
    return {
      files,
      builds: reports.flatMap(([build, found]) => packBuild(this.run.setting.stage, build, found) ?? []),
    };
  }

  async census(build: Build): Promise<BackEndFindings> {
    // gnatcov instruments a unit with a type error like any other.
    await compileProject(this.run, build.root, { args: ['-c', '-k', '-U'] });
    if (build.read.length === 0) return { files: {} };
    await this.setUp();
    const idle = new IdleProgram(this.run, build, join(this.folder, 'idle'));
    await this.instrument(build, idle.projectArgs());
    if (!this.isInstrumented) return { files: {} };
    await idle.writeTrace();
    if (!(await this.harvest())) throw new TestError('A program that gnatcov instrumented wrote no coverage trace.');
    const { files } = await this.covered();
    const sids = this.level === 'stmt+mcdc' ? this.builds.flatMap((each) => each.sids) : [];
    return { files, sids: sids.map((sid) => packFile(this.run.setting.stage, sid)) };
  }

  private async instrument(build: Build, project: readonly string[]): Promise<void> {
    const prefix = `build-${this.builds.length}-`;
    const args = [...project, `--level=${this.level}`, `--dump-filename-prefix=${prefix}`];
    const sids = await instrument(this.run, build, args);
    this.isInstrumented = sids.length > 0;
    if (this.isInstrumented) this.adopt(prefix, sids, build.read);
  }

  private async report({ sids, traces, files }: Instrumented): Promise<BackEndFindings['files']> {
    const { tools, timeoutSeconds } = this.run.setting;
    const { path: program } = await tools.require(gnatcov);
    const command = { program, cwd: this.folder, env: tools.env, timeoutSeconds };
    const { sources, stale } = await consolidate({ ...command, level: this.level, sids, traces });
    if (stale) throw new TestError(`A coverage trace is stale: ${stale}`);
    const named = byBaseName(files);
    return Object.fromEntries(
      [...sources].flatMap(([name, measured]) => {
        const file = named.get(name);
        return file ? [labelled(file, measured)] : [];
      }),
    );
  }
}
