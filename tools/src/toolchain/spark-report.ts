import { proverName } from './gnatprove.js';

interface ProofNode {
  proof_attempts?: Record<string, { result: string; time?: number }>;
  transformations?: Record<string, ProofNode[]>;
}

interface RawEntity {
  name: string;
  sloc: { file: string; line: number; column?: number }[];
}

/** Up to release 13 an entity is written out wherever it is meant. Later ones number them. */
type EntityReference = RawEntity | number | string;

interface RawPlace {
  file: string;
  line: number;
  col: number;
  entity?: EntityReference;
}

interface RawCheck extends RawPlace {
  rule: string;
  severity: string;
  suppressed?: string;
  check_tree?: ProofNode[] | object;
}

interface RawReport {
  spark?: (RawEntity & { spark: string })[] | Record<string, string>;
  entities?: Record<string, RawEntity | undefined>;
  flow?: RawCheck[];
  proof?: RawCheck[];
  pragma_assume?: RawPlace[];
  skip_proof?: EntityReference[];
  skip_flow_proof?: EntityReference[];
  stop_reason?: string;
}

export interface Attempt {
  prover: string;
  outcome: 'crashed' | 'out of resources' | 'answered';
  seconds: number;
}

/** A place in a source, within a subprogram, a package or a type. */
export interface Site {
  /** A base name. */
  file: string;
  line: number;
  column: number;
  entity: string;
  /** As `file:line`, the instantiations that brought it into the unit. */
  instances: string[];
}

export interface Check extends Site {
  standing: 'proved' | 'justified' | 'unproved';
  /** Such as "overflow check". */
  kind: string;
  severity: string;
  justification?: string;
  attempts: Attempt[];
}

/** What a `.spark` file says about one unit. */
export interface UnitReport {
  /** The name of the file, without its ending. */
  name: string;
  /** False when none of it is in SPARK, which on the console looks just like a full proof. */
  analysed: boolean;
  checks: Check[];
  /** The places of `pragma Assume`. */
  assumptions: Site[];
  /** Each declaration that gnatprove considered, and why it did not prove it, if it did not. */
  declarations: (Site & { leftOut: string | undefined })[];
}

const UNPROVED = ['low', 'medium', 'high', 'error'];
const OUTSIDE_SPARK: Record<string, string | undefined> = { spec: 'body not in SPARK', no: 'not in SPARK' };
const STOPPED_BY_MODE: Record<string, string | undefined> = {
  STOP_REASON_CHECK_MODE: 'legality rules only',
  STOP_REASON_FLOW_MODE: 'flow analysis only',
};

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

/** Leaves out the names that the compiler makes up for blocks and instances, which change with the text before them. */
const stableName = (name: string): string => name.replaceAll(/^[^.]+GP\d+\.|\.([^.]+GP\d+|[BL]_\d+)(?=\.|$)/gi, '');

function declarationOf(entity: RawEntity | undefined): Site {
  const [{ file, line, column = 1 } = { file: '', line: 1 }, ...instances] = entity?.sloc ?? [];
  return {
    file,
    line,
    column,
    entity: stableName(entity?.name ?? ''),
    instances: instances.map((instance) => `${instance.file}:${instance.line}`),
  };
}

function standingOf({ severity, suppressed }: RawCheck): Check['standing'] {
  if (suppressed !== undefined) return 'justified';
  return UNPROVED.includes(severity) ? 'unproved' : 'proved';
}

export function readUnitReport(name: string, json: string): UnitReport {
  const raw = JSON.parse(json) as RawReport;
  const { spark = [], flow = [], proof = [], entities = {} } = raw;
  const declared = (reference: EntityReference | undefined): Site =>
    declarationOf(typeof reference === 'object' ? reference : entities[` ${Number(reference)}`]);
  const siteOf = ({ file, line, col, entity }: RawPlace): Site => ({ ...declared(entity), file, line, column: col });

  const checks = [...flow, ...proof]
    .filter(({ severity }) => severity !== 'warning')
    .map((check) => ({
      ...siteOf(check),
      standing: standingOf(check),
      kind: check.rule.replace(/^VC_/, '').replaceAll('_', ' ').toLowerCase(),
      severity: check.severity,
      justification: check.suppressed,
      attempts: attemptsIn(Array.isArray(check.check_tree) ? (check.check_tree as ProofNode[]) : []),
    }));
  const skipped = new Map([
    ...(raw.skip_proof ?? []).map((entity) => [Number(entity), 'proof skipped'] as const),
    ...(raw.skip_flow_proof ?? []).map((entity) => [Number(entity), 'flow analysis and proof skipped'] as const),
  ]);
  const modes: [EntityReference, string][] = Array.isArray(spark)
    ? spark.map((entity) => [entity, entity.spark])
    : Object.entries(spark);
  return {
    name,
    analysed: checks.length > 0 || modes.some(([, mode]) => mode !== 'no'),
    checks,
    assumptions: (raw.pragma_assume ?? []).map(siteOf),
    declarations: modes.map(([entity, mode]) => ({
      ...declared(entity),
      leftOut: OUTSIDE_SPARK[mode] ?? skipped.get(Number(entity)) ?? STOPPED_BY_MODE[raw.stop_reason ?? ''],
    })),
  };
}
