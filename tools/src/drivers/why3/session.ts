import { dirname, join, relative } from 'node:path';
import { TestError } from '../../errors.js';
import { namesIn, readIfPresent } from '../../files/read.js';
import { remove, writeFile } from '../../files/write.js';
import { validResult } from '../../sessions/clean.js';
import { SESSION_FILE, SESSIONS_FOLDER, UPDATE } from '../../sessions/recorded.js';
import {
  childrenNamed,
  descendantsNamed,
  readSession,
  writeSession,
  type XmlElement,
} from '../../sessions/session-xml.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import type { TestRun } from '../../steps/test-run.js';
import { why3Command } from '../../steps/why3.js';
import { installedProver, PROVER_SECONDS, proveFile, SPLIT, type Effort, type Goal } from './prove-file.js';

const element = (name: string, attributes: XmlElement['attributes'], children: XmlElement[] = []): XmlElement => ({
  name,
  attributes,
  children,
});

/** The goals that were not split further, in the order in which `why3 prove` reports them. */
function leavesOf(session: XmlElement): XmlElement[] {
  return descendantsNamed(session, 'goal').filter((goal) => childrenNamed(goal, 'transf').length === 0);
}

/** The session of one model in the working directory. */
class Session {
  readonly path: string;

  constructor(
    private readonly run: TestRun,
    readonly model: string,
  ) {
    this.path = join(run.workDir, SESSIONS_FOLDER, model.replace(/\.[^./]+$/, ''), SESSION_FILE);
  }

  read(): XmlElement {
    const xml = readIfPresent(this.path);
    if (!xml) throw new TestError(`No session is recorded for ${this.model}. ${UPDATE}`);
    return readSession(xml.toString(), relative(this.run.workDir, this.path));
  }

  /** With no shape file beside it, Why3 takes every proof as obsolete until it has really run it again. */
  write(session: XmlElement): void {
    remove(dirname(this.path));
    writeFile(this.path, writeSession(session));
  }

  /** Has Why3 bring the session up to date with the model and run its proofs. Its exit status tells nothing. */
  async replay(session: XmlElement): Promise<XmlElement> {
    this.write(session);
    const [program, args] = await why3Command(this.run, 'replay');
    const ending = await this.run.exec(program, [...args, '-f', '-q', '--use-steps', dirname(this.path)], {
      anyStatus: true,
    });
    if (namesIn(dirname(this.path)).some((name) => name.startsWith('why3shapes'))) return this.read();
    this.run.requireSuccess(ending);
    throw new TestError(`Why3 did not replay the session of ${this.model}.`);
  }
}

function requireSameGoals(leaves: readonly XmlElement[], goals: readonly Goal[], model: string): void {
  if (leaves.length !== goals.length) {
    throw new TestError(
      `The session of ${model} has ${leaves.length} goals, but the model has ${goals.length}. ${UPDATE}`,
    );
  }
}

/** Why3 has no command that makes a session, but it fills in the goals of one that names only the model. */
export async function createSession(run: TestRun, model: string, goals: readonly Goal[]): Promise<void> {
  const file = new Session(run, model);
  const steps = relative(dirname(file.path), join(run.workDir, model)).split('/');
  const named = element(
    'file',
    { format: 'whyml' },
    steps.map((name) => element('path', { name })),
  );
  const outline = await file.replay(element('why3session', { shape_version: '6' }, [named]));
  for (const goal of descendantsNamed(outline, 'goal')) goal.children = [element('transf', { name: SPLIT })];
  const session = await file.replay(outline);
  const leaves = leavesOf(session);
  requireSameGoals(leaves, goals, model);
  const provers = [...new Set(goals.flatMap(({ provedBy }) => provedBy ?? []))];
  const limits = { timelimit: String(PROVER_SECONDS), steplimit: '0', memlimit: String(PROVER_MEMORY_MB) };
  session.children.unshift(...provers.map((prover, id) => element('prover', { id: String(id), ...prover, ...limits })));
  goals.forEach(({ provedBy, steps: used }, index) => {
    const result = element('result', { status: 'valid', time: '0', steps: String(used) });
    if (provedBy)
      leaves[index]?.children.push(element('proof', { prover: String(provers.indexOf(provedBy)) }, [result]));
  });
  file.write(session);
}

/** Another version of a prover counts other steps, so it gets the test's whole limit. */
async function fitProvers(run: TestRun, session: XmlElement, { steps }: Effort): Promise<void> {
  for (const { attributes } of childrenNamed(session, 'prover')) {
    const { name, version } = await installedProver(run, attributes.name ?? '');
    if (version === attributes.version) continue;
    run.findings.notes.push(`sessions of ${name} ${attributes.version ?? ''} were replayed with ${name} ${version}`);
    attributes.version = version;
    for (const proof of descendantsNamed(session, 'proof').filter((each) => each.attributes.prover === attributes.id)) {
      const result = validResult(proof);
      if (result) result.attributes.steps = String(Math.max(steps, Number(result.attributes.steps ?? 0)));
    }
  }
}

/** Runs the recorded proofs of a model. A goal with none is unproved, however easy it is. */
export async function replaySession(run: TestRun, model: string, effort: Effort): Promise<Goal[]> {
  const file = new Session(run, model);
  const recorded = file.read();
  const staged = structuredClone(recorded);
  await fitProvers(run, staged, effort);
  // A session holds no locations. One step is enough to list them, and shows that the model is well formed.
  const goals = await proveFile(run, model, { provers: effort.provers.slice(0, 1), steps: 1 });
  requireSameGoals(leavesOf(recorded), goals, model);
  const replayed = await file.replay(staged);
  const covered = childrenNamed(replayed, 'file').map((each) =>
    join(dirname(file.path), ...childrenNamed(each, 'path').map(({ attributes }) => attributes.name ?? '')),
  );
  if (covered.join() !== join(run.workDir, model))
    throw new TestError(`The session of ${model} is for another file. ${UPDATE}`);
  // What Why3 saved holds timings, which would make every update differ.
  file.write(recorded);
  const leaves = leavesOf(replayed);
  requireSameGoals(leaves, goals, model);
  return goals.map((goal, index) => {
    const proofs = leaves[index]?.children ?? [];
    const crashed = proofs.some((proof) =>
      childrenNamed(proof, 'result').some(({ attributes }) => attributes.status?.includes('failure')),
    );
    const isProved = proofs.some((proof) => validResult(proof) && proof.attributes.obsolete !== 'true');
    return { ...goal, outcome: isProved ? 'valid' : crashed ? 'crashed' : 'unproved' };
  });
}
