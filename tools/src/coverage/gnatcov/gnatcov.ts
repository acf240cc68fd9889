import { mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { objectFolder, projectClosure } from '../../ada/project.js';
import { TestError, TestFailure } from '../../errors.js';
import { namesIn } from '../../files/read.js';
import { filesUnder } from '../../files/walk.js';
import { writeFile } from '../../files/write.js';
import { toolName } from '../../library/readings.js';
import type { Ending, Environment } from '../../process/run-process.js';
import { compileProject, filesBuilt, projectArgs, searchPathEnvironment } from '../../steps/build-project.js';
import type { TestRun } from '../../steps/test-run.js';
import type { BackEnd, Build, Findings } from '../back-end.js';
import { byBaseName, labelled, type MeasuredFile } from '../library-files.js';
import { BACK_END_TOOLS } from '../method.js';
import type { Method } from '../model.js';
import { consolidate } from './consolidate.js';
import { INSTRUMENTED_BUILD, runtimeFor, runtimeKindArgs, type Runtime } from './runtime.js';
import { refuseUnseenUnits, unitsOfInterest } from './units.js';

const FOLDER = 'nx-ada-coverage';
/** Instrumented code is not SPARK: its counters are volatile, and no contract on data flow names them. */
const IGNORED_PRAGMAS = [
  ...['SPARK_Mode', 'Global', 'Depends', 'Abstract_State', 'Initializes', 'Part_Of'],
  ...['Refined_State', 'Refined_Global', 'Refined_Depends'],
];

/** Instruments the library's sources with gnatcov, and leaves the test's own as they are. */
export class Gnatcov implements BackEnd {
  private readonly folder: string;
  private readonly files = new Set<MeasuredFile>();
  /** Copies, since the next build instruments again. */
  private readonly sids = new Set<string>();
  private traces: string[] = [];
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

  /** Takes SID files to report on, and the library files that they are about. */
  adopt(sids: readonly string[], files: readonly MeasuredFile[]): void {
    for (const file of files) this.files.add(file);
    for (const sid of sids) {
      const copy = join(this.folder, basename(sid));
      writeFile(copy, readFileSync(sid));
      this.sids.add(copy);
    }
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
    const { prefix } = await this.instrument(build);
    run.generate(
      join(FOLDER, 'spark.adc'),
      IGNORED_PRAGMAS.map((name) => `pragma Ignore_Pragma (${name});\n`).join(''),
    );
    const written = projectClosure([root]).map((project) =>
      join(run.setting.stage.locate(objectFolder(project)), `${project.name}-gnatcov-instr`),
    );
    for (const name of [...written.flatMap(namesIn), ...filesUnder(prefix)]) run.generated.add(basename(name));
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
    const before = this.traces.length;
    this.traces = namesIn(this.folder).flatMap((name) => (name.endsWith('.srctrace') ? [join(this.folder, name)] : []));
    return Promise.resolve(this.traces.length > before);
  }

  async covered(): Promise<Findings> {
    if (this.traces.length === 0) return { files: {} };
    return { files: await this.report(this.traces), traces: this.portable(this.traces) };
  }

  async census(build: Build): Promise<Findings> {
    if (build.read.length === 0) return { files: {} };
    const { idleTrace } = await this.instrument(build);
    return { files: await this.report([idleTrace]), sids: this.portable([...this.sids]) };
  }

  private async instrument(build: Build): Promise<Runtime> {
    const { run } = this;
    const { root, options, read } = build;
    const { tools, stage } = run.setting;
    const runtime = await this.setUp();
    await run.exec(
      (await tools.require(BACK_END_TOOLS.gnatcov)).path,
      [
        ...[
          'instrument',
          ...projectArgs(run, root),
          `--level=${this.level}`,
          ...unitsOfInterest(run.tree.projects, build),
        ],
        ...[...stage.scenarioArgs, ...(options.args ?? []).filter((argument) => argument.startsWith('-X'))],
      ],
      // It must see the projects as the build will, and would give GPR_TOOL its own name.
      { env: { ...options.env, ...searchPathEnvironment(run), GPR_TOOL: toolName(tools.env, 'gprbuild') } },
    );
    const sids = filesBuilt(run, root, '.sid');
    refuseUnseenUnits(run.tree.projects, build, sids);
    this.adopt(sids, read);
    return runtime;
  }

  private async report(traces: readonly string[]): Promise<Findings['files']> {
    if (this.sids.size === 0) return {};
    const { tools, timeoutSeconds } = this.run.setting;
    const { path: program } = await tools.require(BACK_END_TOOLS.gnatcov);
    const command = { program, cwd: this.folder, env: tools.env, timeoutSeconds };
    const { sources, stale } = await consolidate({ ...command, level: this.level, sids: [...this.sids], traces });
    if (stale) throw new TestError(`A coverage trace is stale: ${stale}`);
    const files = byBaseName(this.files);
    return Object.fromEntries(
      [...sources].flatMap(([name, measured]) => {
        const file = files.get(name);
        return file ? [labelled(file, measured)] : [];
      }),
    );
  }

  /** gnatcov's files give the length of each path before it, so a path is blanked by as many characters. */
  private portable(paths: readonly string[]): string[] | undefined {
    if (this.level !== 'stmt+mcdc') return undefined;
    const stage = Buffer.from(this.run.setting.stage.roots[0]).toString('latin1');
    const blank = '/'.padEnd(stage.length, '_');
    return paths.map((path) =>
      Buffer.from(readFileSync(path, 'latin1').replaceAll(stage, blank), 'latin1').toString('base64'),
    );
  }
}
