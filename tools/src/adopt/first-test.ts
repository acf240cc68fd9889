import { stringify } from 'yaml';

/** The files of a test, by name. */
export type TestFiles = { 'test.yaml': string } & Record<string, string | Buffer>;

export interface FirstTest {
  /** Relative to the repository. */
  folder: string;
  files: TestFiles;
  /** What it runs, for the user. */
  account: string;
}

/** A project or a test of the repository that gets no test of ours. */
export interface Omission {
  subject: string;
  reason: string;
  /** A sentence. */
  next: string;
}

export interface Proposals {
  tests: FirstTest[];
  omissions: Omission[];
}

export const NEEDS_GNATPROVE = { 'test.opt': 'gnatprove REQUIRED\n' };

export function libraryProof(library: string): TestFiles {
  return { 'test.yaml': stringify({ driver: 'proof', library, split: 'units' }), ...NEEDS_GNATPROVE };
}
