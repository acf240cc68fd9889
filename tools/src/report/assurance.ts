/** How far a piece of code is assured. Only the first may ever be called proved. */
export const STANDINGS = ['proved', 'justified', 'assumed', 'unproved', 'not_analysed'] as const;
export type Standing = (typeof STANDINGS)[number];

/** A check that is not proved, a `pragma Assume`, or a body that the proof left out. */
export interface Gap {
  standing: Exclude<Standing, 'proved'>;
  /** Such as "overflow check" or "body not in SPARK". */
  kind: string;
  unit: string;
  /** Empty where the tool names none. */
  subprogram: string;
  /** Relative to the workspace where the file is in it, else the base name. */
  file: string;
  line: number;
  column: number;
  /** In the tool's words, such as "medium: overflow check might fail", or else in ours. */
  message: string;
  /** What the author gave for a justification or an assumption. */
  reason?: string;
  counterexample?: string;
  /** The test's baseline does not allow for it. */
  isNew: boolean;
}

/** Every subprogram of the proof has an entry, even if none of its checks is proved. So has a unit with none. */
export interface ProvedChecks {
  unit: string;
  /** Empty where the tool names none. */
  subprogram: string;
  proved: number;
}

export interface ProofDetails {
  subprograms: ProvedChecks[];
  gaps: Gap[];
}
