import type { z } from 'zod';
import type { ExportedCase } from '../harness/stand-alone.js';
import type { ClientFiles } from '../projects/client-files.js';
import type { Libraries } from '../library/libraries.js';
import type { AdaNeeds } from '../projects/project-tree.js';
import type { SourceTree } from '../projects/source-tree.js';
import type { TestResult } from '../report/result.js';
import type { JointProof } from '../steps/joint-proof.js';
import type { TestRun } from '../steps/test-run.js';
import type { TestFolder } from '../suite/discover.js';
import type { CommonSettings } from '../suite/fields.js';
import type { TestCase, Variant } from '../suite/test-case.js';
import type { Toolbox, ToolSpec } from '../toolchain/toolbox.js';

export const TARGETS = ['test', 'prove', 'build'] as const;
export type Target = (typeof TARGETS)[number];

/** A command-line flag that a driver understands, under `nx` and `run-tests` alike. Its values join the key. */
export interface DriverFlag {
  name: string;
  /** The placeholder for its value in the help. Absent for a flag that takes none. */
  value?: string;
  description: string;
  /** It may be given several times, and each value counts. */
  repeats?: boolean;
}

export interface PlanningContext {
  test: TestCase;
  /** The test's own files. A driver may add to them: what it adds is hashed and staged too. */
  client: ClientFiles;
  libraries: Libraries;
  /** The values given to the driver's flags. */
  flags: Record<string, string[] | undefined>;
}

/** What a test depends on besides its own files. The key is made of exactly this. */
export interface Needs {
  tools: ToolSpec[];
  /** Used where they are installed. */
  optionalTools?: ToolSpec[];
  ada?: AdaNeeds;
  memoryMbPerCore?: number;
  /** Nothing else runs beside it. */
  alone?: boolean;
  /** No stored result may stand in for it. */
  uncached?: boolean;
}

/** What is known of a test before it runs. */
export interface Foresight {
  tree: SourceTree | undefined;
  libraries: Libraries;
  tools: Toolbox;
}

export interface Driver<Settings extends CommonSettings = CommonSettings> {
  name: string;
  description: string;
  target: Target;
  /** Gives the type, the validation and the JSON Schema of its test.yaml. */
  schema: z.ZodType<Settings>;
  /** Seconds for each process. */
  defaultTimeout: number;
  flags?: DriverFlag[];
  /** Its tests are found by other means: no test.yaml may name it. */
  internal?: boolean;
  /** It starts no program of the user's, so its tests read only what their projects lead to. */
  runsOnlyTools?: boolean;
  /** Its tests must fail, so a pass fails the run. */
  mustFail?: boolean;
  /** Whether the test has recorded sessions, which `run` makes again when the run asks for that. */
  hasSessions?(settings: Settings): boolean;
  /** Splits one directory into several tests, each with its own result and key. */
  variants?(settings: Settings, libraries: Libraries, test: TestFolder): Variant[];
  needs(settings: Settings, context: PlanningContext): Needs;
  /** For `nx-ada doctor`: throws the TestError that a run would end with, where that can be told beforehand. */
  foresee?(settings: Settings, foresight: Foresight): Promise<void>;
  /** Sees its tests' results of a whole run, of all shards together, and returns reasons to fail it. */
  review?(results: readonly TestResult[], flags: Record<string, string[] | undefined>): Promise<string[]>;
  /** Writes its own files at the end of a run or a shard, and returns why it could not. Relative paths start in `folder`. */
  conclude?(
    results: readonly TestResult[],
    flags: Record<string, string[] | undefined>,
    folder: string,
  ): Promise<string[]>;
  /** Returns for a pass. Throws TestFailure, TestError or TestSkip otherwise. */
  run(settings: Settings, run: TestRun): Promise<void>;
  /** Runs first, on the files of all the variants with `files` that are due. Their own runs then draw on `joint`. */
  runJointly?(settings: Settings, run: TestRun, joint: JointProof): Promise<void>;
  /** For `nx-ada case <test> ...words`: the case that the words pick. Throws TestError if they pick none. */
  exportCase?(settings: Settings, run: TestRun, words: string[]): Promise<ExportedCase>;
}
