import type { SideName } from '../operations/operation.js';
import type { Program } from '../programs/program.js';
import { UNDECIDED } from '../settings.js';
import type { ProgramRun } from './runner.js';

export type Undecided = (typeof UNDECIDED)[number];

/** `agree` is for all inputs, and only the solver gives it. */
export type DiffVerdict = 'agree' | 'agree on samples' | 'disagree' | Undecided;

export interface Result {
  /** Absent for a subprogram that no program could call. */
  program?: Program;
  text: string;
  verdict: DiffVerdict;
  /** Why it is undecided. */
  reason?: string;
  /** The compiled runs that were alike. */
  samples: number;
  /** A compiled run whose outcomes differ. */
  difference?: ProgramRun;
  /** For a program that was evaluated symbolically. */
  symbolic?: { queries: number; milliseconds: number } & Record<SideName, { terms: number; shown?: string[] }>;
}

export const isUndecidedVerdict = (verdict: DiffVerdict): verdict is Undecided =>
  UNDECIDED.some((each) => each === verdict);
