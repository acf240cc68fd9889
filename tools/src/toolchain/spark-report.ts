import { proverName } from './gnatprove.js';

interface ProofNode {
  proof_attempts?: Record<string, { result: string; time?: number }>;
  transformations?: Record<string, ProofNode[]>;
}

interface RawCheck {
  severity: string;
  suppressed?: string;
  check_tree?: ProofNode[] | object;
}

interface RawReport {
  /** A list up to release 13, then a map. */
  spark?: { spark: string }[] | Record<string, string>;
  flow?: RawCheck[];
  proof?: RawCheck[];
}

export interface Attempt {
  prover: string;
  outcome: 'crashed' | 'out of resources' | 'answered';
  seconds: number;
}

/** What a `.spark` file says about one unit. */
export interface UnitReport {
  /** False when none of it is in SPARK, which on the console looks just like a full proof. */
  analysed: boolean;
  checks: number;
  /** The prover attempts of each unproved check. */
  unproved: Attempt[][];
  /** Those of every check. */
  attempts: Attempt[];
}

const UNPROVED = ['low', 'medium', 'high', 'error'];

/** Reads a prover's answer as Why3 words it. */
function outcomeOf(answer: string): Attempt['outcome'] {
  if (/failure/i.test(answer)) return 'crashed';
  return /timeout|memory/i.test(answer) ? 'out of resources' : 'answered';
}

function attemptsIn(nodes: readonly ProofNode[]): Attempt[] {
  return nodes.flatMap(({ proof_attempts: attempts = {}, transformations = {} }) => [
    ...Object.entries(attempts).map(([prover, { result, time = 0 }]) => ({
      prover: proverName(prover),
      outcome: outcomeOf(result),
      seconds: time,
    })),
    ...attemptsIn(Object.values(transformations).flat()),
  ]);
}

const attemptsOn = ({ check_tree: tree }: RawCheck): Attempt[] =>
  attemptsIn(Array.isArray(tree) ? (tree as ProofNode[]) : []);

export function readUnitReport(json: string): UnitReport {
  const { spark = [], flow = [], proof = [] } = JSON.parse(json) as RawReport;
  const modes = Array.isArray(spark) ? spark.map((entity) => entity.spark) : Object.values(spark);
  const checks = [...flow, ...proof].filter(({ severity }) => severity !== 'warning');
  return {
    analysed: checks.length > 0 || modes.some((mode) => mode !== 'no'),
    checks: checks.length,
    unproved: checks
      .filter(({ severity, suppressed }) => UNPROVED.includes(severity) && suppressed === undefined)
      .map(attemptsOn),
    attempts: checks.flatMap(attemptsOn),
  };
}
