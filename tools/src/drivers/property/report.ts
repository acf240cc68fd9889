import { TestError, TestFailure } from '../../errors.js';
import { shellLine } from '../../process/quote.js';
import type { DetailTable } from '../../report/result.js';
import type { TestRun } from '../../steps/test-run.js';
import type { Fault } from './judge.js';
import type { Model } from './model/model.js';
import type { Trial } from './program/trials.js';

/** Shrunk and shown, of the code's faults and of the model's. */
const MAX_FINDINGS = 5;
/** For each verdict of each table. */
const MAX_ROWS = 500;

/** One generated test: a partition, an edge, or the search for values outside the logic. */
export interface Subject {
  group: 'partitions' | 'edges' | 'logic';
  /** The words that pick it in `nx-ada case`. */
  label: string;
  cells: () => string[];
}

export interface PropertyFinding {
  subject: Subject;
  fault: Fault;
  /** Shrunk. Absent where there is no value to show. */
  trial?: Trial;
  /** Lines that show the value. */
  values: string[];
}

type Verdict = 'passed' | 'failed' | 'error';

/** Gathers verdicts into the counts, tables and message of the test. */
export class Report {
  readonly findings: PropertyFinding[] = [];
  /** The first trial of the subject in focus. */
  example?: Trial;
  private readonly tallies = new Map<string, number>();
  private readonly rows: Record<Subject['group'], DetailTable['rows']> = { partitions: [], edges: [], logic: [] };
  private readonly seen = new Set<string>();
  private worst?: Fault;
  private samples = 0;

  constructor(
    private readonly run: TestRun,
    readonly model: Model,
    private readonly seed: number,
    private readonly totals: { partitions: number; edges?: number },
    /** The only subject whose faults are worth shrinking. */
    readonly focus?: string,
  ) {
    run.findings.counts = { ...totals, passed: 0, failed: 0 };
  }

  /** Whether the fault is new, and there is room to show it. */
  wants(subject: Subject, { identity, kind }: Fault): boolean {
    if (this.focus !== undefined) return subject.label === this.focus;
    const alike = this.findings.filter(({ fault }) => (fault.kind === 'code') === (kind === 'code'));
    return alike.length < MAX_FINDINGS && this.seen.size < this.seen.add(identity).size;
  }

  record(subject: Subject, samples: number, isComplete: boolean, fault?: Fault, finding?: PropertyFinding): void {
    const { group, label } = subject;
    const verdict: Verdict = !fault ? 'passed' : fault.kind === 'code' ? 'failed' : 'error';
    const tally = this.count(group, verdict) + 1;
    this.tallies.set(`${group} ${verdict}`, tally);
    this.samples += samples;
    if (finding) this.findings.push(finding);
    if (fault && (!this.worst || (this.worst.kind === 'code' && fault.kind !== 'code'))) this.worst = fault;
    if (group === 'partitions') {
      this.run.findings.counts[fault ? 'failed' : 'passed'] = fault
        ? this.count(group, 'failed') + this.count(group, 'error')
        : tally;
    }
    if (tally > MAX_ROWS) return;
    const detail = fault ? [this.headline(finding?.fault ?? fault), ...(finding?.values ?? [])].join('; ') : '';
    this.rows[group].push({
      verdict,
      cells: [label, ...subject.cells(), `${isComplete ? 'all ' : ''}${samples}`, detail],
    });
  }

  /** Returns for a pass. A model that is wrong cannot judge the code, so its faults come before those of the code. */
  conclude(): void {
    const { run, totals, worst } = this;
    const tables: DetailTable[] = [this.table('partitions', 'Partitions', ['Properties', 'Expected'])];
    if (totals.edges) tables.push(this.table('edges', 'Edges', ['Morphism', 'From', 'To']));
    if (this.rows.logic.length > 0) tables.push(this.table('logic', 'Values in no partition', []));
    run.findings.tables = tables;
    run.addToLog(
      `${totals.partitions} partitions, ${totals.edges ?? 0} edges, ${this.samples} samples, seed ${this.seed}`,
    );
    const { failed = 0, passed = 0 } = run.findings.counts;
    const unrun = totals.partitions - passed - failed;
    if (!worst) {
      if (unrun === 0 && this.count('edges', 'passed') === (totals.edges ?? 0)) return;
      throw new TestError('A case hung once and not again, so some tests were not run.');
    }
    const ordered = this.findings.toSorted((a, b) => Number(a.fault.kind === 'code') - Number(b.fault.kind === 'code'));
    run.findings.output = ordered.flatMap((finding) => this.lines(finding)).join('\n');
    const [first] = ordered;
    const summary = `${failed} of ${totals.partitions} partitions failed${unrun > 0 ? `, ${unrun} were not run` : ''}, seed ${this.seed}`;
    const shown = first?.values.length ? `; ${first.values.join('; ')}` : '';
    const message = `${this.headline(first?.fault ?? worst)}${shown} (${summary})`;
    throw worst.kind === 'code'
      ? new TestFailure(message)
      : new TestError(`${this.model.locate((first?.fault ?? worst).key)}: ${message}`);
  }

  private count(group: Subject['group'], verdict: Verdict): number {
    return this.tallies.get(`${group} ${verdict}`) ?? 0;
  }

  private headline({ kind, problem }: Fault): string {
    return kind === 'code' ? problem : `${kind}: ${problem}`;
  }

  private lines({ subject, fault, trial, values }: PropertyFinding): string[] {
    const command = trial ? [`${shellLine(['nx-ada', 'case', this.run.setting.test.name])} ${subject.label}`] : [];
    return [
      `${this.model.locate(fault.key)}: ${this.headline(fault)}`,
      ...[...values, ...command].map((line) => `  ${line}`),
    ];
  }

  private table(group: Subject['group'], title: string, columns: string[]): DetailTable {
    const rows = this.rows[group];
    const total = this.count(group, 'passed') + this.count(group, 'failed') + this.count(group, 'error');
    const part = rows.length < total ? ` (${rows.length} of ${total})` : '';
    return { title: title + part, columns: ['Case', ...columns, 'Samples', 'Finding'], rows };
  }
}
