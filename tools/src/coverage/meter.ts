import type { Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import type { Ending, Environment } from '../process/run-process.js';
import { compileProject, rootProject } from '../steps/build-project.js';
import type { BuildOptions, Instrumenter, TestRun } from '../steps/test-run.js';
import type { BackEnd, Build } from './back-end.js';
import { Gcov } from './gcov/gcov.js';
import { Gnatcov } from './gnatcov/gnatcov.js';
import { filesOfBuild, libraryFiles, type MeasuredFile } from './library-files.js';
import { COVERAGE_ATTACHMENT, type Coverage, type Method } from './model.js';

/** Measures one test, whatever its driver: it makes the test's builds, and reads what their programs write. */
class Meter implements Instrumenter {
  private readonly files: MeasuredFile[];
  private readsLibrary = false;
  private programsSeen = 0;
  isTraceMissing = false;

  constructor(
    private readonly run: TestRun,
    private readonly backEnd: BackEnd,
  ) {
    this.files = libraryFiles(run.tree);
  }

  environment(base: Environment): Environment {
    return this.backEnd.environment(base);
  }

  describe(root: Project, options: BuildOptions): Build {
    return { root, options, ...filesOfBuild(this.run.tree.projects, root, this.files) };
  }

  async build(root: Project, options: BuildOptions): Promise<Ending> {
    // A build may overwrite the notes that belong to the last program.
    await this.harvest();
    const build = this.describe(root, options);
    this.readsLibrary = build.read.length > 0;
    return this.readsLibrary ? this.backEnd.build(build) : compileProject(this.run, root, options);
  }

  async harvest(): Promise<void> {
    const isExpected = this.readsLibrary && this.backEnd.isInstrumented && this.run.programsRun > this.programsSeen;
    this.programsSeen = this.run.programsRun;
    const found = await this.backEnd.harvest();
    this.isTraceMissing ||= isExpected && !found;
  }
}

function install(run: TestRun, { backEnd: name, level }: Method): { meter: Meter; backEnd: BackEnd } {
  const backEnd = name === 'gcov' ? new Gcov(run) : new Gnatcov(run, level);
  const meter = new Meter(run, backEnd);
  run.instrumenter = meter;
  return { meter, backEnd };
}

/** Runs `test` instrumented and attaches its coverage, which a failed test has too. */
export async function measure(run: TestRun, method: Method, test: () => Promise<void>): Promise<void> {
  const { meter, backEnd } = install(run, method);
  try {
    await test();
  } finally {
    await meter.harvest();
    run.attachments[COVERAGE_ATTACHMENT] = { ...method, ...(await backEnd.covered()) } satisfies Coverage;
  }
  if (meter.isTraceMissing) {
    throw new TestError(
      'The program ran but wrote no coverage trace. It must end by returning, by an exception or through exit().',
    );
  }
}

/** Attaches all that there is to cover in the library that `run` has staged whole. */
export async function takeCensus(run: TestRun, method: Method): Promise<void> {
  const { meter, backEnd } = install(run, method);
  const found = await backEnd.census(meter.describe(rootProject(run), {}));
  run.attachments[COVERAGE_ATTACHMENT] = { ...method, ...found } satisfies Coverage;
}
