import type { Status } from '../report/result.js';
import type { CoverageOptions } from '../suite/run-options.js';

/** How coverage is measured. Only what was measured in the same way can be merged. */
export type Method = Required<CoverageOptions>;

/** gcov gives lines, and gnatcov the rest. A decision is two obligations, one for each outcome. */
export type Kind = 'line' | 'statement' | 'true' | 'false' | 'condition';

/** In place of a count: it is in a program but has no code there, so it is left out unless another test covers it. */
export const NO_CODE = -1;
/** In place of a count: gnatcov could not instrument it, so no test can tell whether it ran. */
export const UNDETERMINED = -2;

/** One thing to cover. Lines and columns start at 1, and the end is inclusive. */
export type Obligation = [kind: Kind, line: number, column: number, endLine: number, endColumn: number, hits: number];

export interface Measured {
  obligations: Obligation[];
  /** The lines of exempted regions. */
  exempt: number[];
}

export interface FileCoverage extends Measured {
  /** The name of its project. */
  project: string;
  /** Of the source that was measured. */
  digest: string;
}

/** A unit in which a program took a decision. */
export interface TracedUnit {
  /** Its SID file, in base64. */
  sid: string;
  /** The labels of its sources. */
  files: string[];
  /** For each source that took a decision, a digest of its obligations, which a preprocessor can vary. */
  shapes: Record<string, string>;
}

/** What the programs of one build wrote. A trace can be read only with the SID files of its own sources. */
export interface TracedBuild {
  /** In base64. */
  traces: string[];
  units: TracedUnit[];
}

/** What one test covered or, with no hits, all that a library has to cover. It holds no absolute path. */
export interface Coverage extends Method {
  /** By the label that the file has in a key, which is the same in every checkout. */
  files: Record<string, FileCoverage>;
  /** For MC/DC, which only gnatcov can merge. */
  builds?: TracedBuild[];
  /** In a test of 0.2.0, in place of `builds`: its traces, to be read with the `sids` of the libraries. In base64. */
  traces?: string[];
  sids?: string[];
}

/** A test of a run that measured coverage. Proofs and skipped tests have none. */
export interface TestPart {
  name: string;
  status: Status;
  message: string;
  failsRun: boolean;
  coverage?: Coverage;
}

/** The attachment of a test's record that holds its `Coverage`. */
export const COVERAGE_ATTACHMENT = 'coverage';

/** The file of a kept working directory that holds its `TestPart`. */
export const KEPT_PART = 'nx-ada-coverage.json';

export function nameOfMethod({ backEnd, level }: Method): string {
  return backEnd === 'gcov' ? backEnd : `${backEnd} --level=${level}`;
}
