import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../files/memo.js';
import { remove } from '../../files/write.js';
import type { Ending, Environment } from '../../process/run-process.js';
import { compileProject, filesBuilt } from '../../steps/build-project.js';
import { probeArgs, probeFolder, type LinkedProbe } from '../../steps/probes.js';
import type { BuildOptions, TestRun } from '../../steps/test-run.js';
import type { BackEnd, Build, BackEndFindings } from '../back-end.js';
import { byBaseName, labelled, type MeasuredFile } from '../library-files.js';
import { readCounts } from './counts.js';
import { lineObligations, type LineCounts } from './lines.js';
import { readScos, type ScoStatement } from './scos.js';

const LIST_STATEMENTS = ['-cargs:Ada', '-fdump-scos'];
// The optimiser moves and drops lines. Without atomic counters, tasks would lose counts.
const COUNT_LINES = ['--coverage', '-O0', '-fprofile-update=prefer-atomic', '-largs', '--coverage'];

const EXIT_PROBE: LinkedProbe = { subject: 'exits', units: ['probes/nx_exit'], generics: ['tasks/nx_threads'] };

/** Counts lines with GCC's own instrumentation. The test's units get it too, since instances are compiled there. */
export class Gcov implements BackEnd {
  readonly isInstrumented = true;
  private readonly builds: Build[] = [];
  private readonly statements = new Map<MeasuredFile, ScoStatement[]>();
  /** By staged path. */
  private readonly counts = new Map<string, Map<number, number>>();

  constructor(private readonly run: TestRun) {}

  environment(base: Environment): Environment {
    return { ...base, GCOV_PREFIX: undefined, GCOV_PREFIX_STRIP: undefined, NX_ADA_UNSETTLED: this.unsettledMark };
  }

  /** The probe makes this file if a task was at work while a program wrote its counters. */
  private get unsettledMark(): string {
    return join(probeFolder(this.run), 'unsettled');
  }

  async build(build: Build): Promise<Ending> {
    const { args = [], linkerArgs = [] } = build.options;
    return this.compile(build, {
      args: [...args, ...LIST_STATEMENTS, ...COUNT_LINES],
      linkerArgs: [...linkerArgs, ...(await probeArgs(this.run, build.root, [EXIT_PROBE]))],
      sharing: 'none',
    });
  }

  async harvest(): Promise<boolean> {
    const dataFiles = [...new Set(this.builds.flatMap(({ root }) => filesBuilt(this.run, root, '.gcda')))];
    if (dataFiles.length === 0) return false;
    const isUnsettled = existsSync(this.unsettledMark);
    if (isUnsettled)
      this.run.note('A task was at work when the program ended, so only the lines that certainly ran are covered.');
    const add = (source: string, line: number, count: number): void => {
      const lines = remember(this.counts, source, () => new Map<number, number>());
      lines.set(line, (lines.get(line) ?? 0) + count);
    };
    await readCounts(this.run, dataFiles, add, isUnsettled);
    // The next program would add to them.
    [...dataFiles, this.unsettledMark].forEach(remove);
    return true;
  }

  covered(): Promise<BackEndFindings> {
    const { locate } = this.run.setting.stage;
    const countsOf = ({ path }: MeasuredFile): LineCounts => this.counts.get(locate(path)) ?? new Map();
    return Promise.resolve(this.counts.size > 0 ? this.findings(countsOf) : { files: {} });
  }

  async census(build: Build): Promise<BackEndFindings> {
    await this.compile(build, { args: ['-c', '-k', '-U', ...LIST_STATEMENTS] });
    return this.findings(() => undefined);
  }

  private async compile(build: Build, options: BuildOptions): Promise<Ending> {
    this.builds.push(build);
    const ending = await compileProject(this.run, build.root, { ...build.options, ...options });
    const files = byBaseName(build.read);
    for (const ali of filesBuilt(this.run, build.root, '.ali')) {
      for (const [name, statements] of readScos(readFileSync(ali, 'utf8'))) {
        const file = files.get(name);
        if (file) this.statements.set(file, statements);
      }
    }
    return ending;
  }

  private findings(countsOf: (file: MeasuredFile) => LineCounts | undefined): BackEndFindings {
    const files = [...this.statements].map(([file, statements]) =>
      labelled(file, { obligations: lineObligations(statements, countsOf(file)), exempt: [] }),
    );
    return { files: Object.fromEntries(files) };
  }
}
