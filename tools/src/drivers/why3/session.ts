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
import type { ModelFile } from './models.js';
import { breakdown, listGoals, PROVER_SECONDS, SPLIT, type Effort, type Goal } from './prove-file.js';
import { Provers } from './provers.js';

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
  private readonly model: string;

  constructor(
    private readonly run: TestRun,
    { file, sessionFolder }: ModelFile,
  ) {
    this.model = file;
    this.path = join(run.workDir, SESSIONS_FOLDER, sessionFolder, SESSION_FILE);
  }

  read(): XmlElement {
    const xml = readIfPresent(this.path);
    if (!xml) throw new TestError(`No session is recorded for ${this.model}. ${UPDATE}`);
    return readSession(xml.toString(), relative(this.run.workDir, this.path));
  }

  /** Folders beside them hold the sessions of other models. */
  private shapeFiles(): string[] {
    const folder = dirname(this.path);
    return namesIn(folder).flatMap((name) => (/^why3shapes(\.gz)?$/.test(name) ? join(folder, name) : []));
  }

  /** With no shape file beside it, Why3 takes every proof as obsolete until it has really run it again. */
  write(session: XmlElement): void {
    this.shapeFiles().forEach(remove);
    writeFile(this.path, writeSession(session));
  }

  /** Has Why3 bring the session up to date with the model and run its proofs. Its exit status tells nothing. */
  async replay(session: XmlElement): Promise<XmlElement> {
    this.write(session);
    const [program, args] = await why3Command(this.run, 'replay');
    const ending = await this.run.exec(program, [...args, '-f', '-q', '--use-steps', dirname(this.path)], {
      anyStatus: true,
    });
    if (ending.signal || this.shapeFiles().length === 0) throw breakdown(ending, this.model);
    return this.read();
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
export async function createSession(run: TestRun, source: ModelFile, goals: readonly Goal[]): Promise<void> {
  const file = new Session(run, source);
  const model = source.file;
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

const proofsBy = (prover: XmlElement, within: XmlElement): XmlElement[] =>
  descendantsNamed(within, 'proof').filter(({ attributes }) => attributes.prover === prover.attributes.id);

function dropProver(session: XmlElement, prover: XmlElement): void {
  const dropped = new Set([prover, ...proofsBy(prover, session)]);
  for (const parent of [session, ...descendantsNamed(session, 'goal')])
    parent.children = parent.children.filter((child) => !dropped.has(child));
}

/** Leaves out the provers that are absent. Another version of one counts other steps, so it gets the test's whole limit. */
function fitProvers(run: TestRun, session: XmlElement, provers: Provers, { steps }: Effort): void {
  for (const declared of childrenNamed(session, 'prover')) {
    const { attributes } = declared;
    const installed = provers.find(attributes.name ?? '');
    if (!installed) {
      dropProver(session, declared);
      continue;
    }
    const { name, version } = installed;
    if (version === attributes.version) continue;
    run.note(`sessions of ${name} ${attributes.version ?? ''} were replayed with ${name} ${version}`);
    attributes.version = version;
    for (const proof of proofsBy(declared, session)) {
      const result = validResult(proof);
      if (result) result.attributes.steps = String(Math.max(steps, Number(result.attributes.steps ?? 0)));
    }
  }
}

/** What a replay made of a goal. A proof that is still obsolete was not run. */
function outcomeOf(leaf: XmlElement): Goal['outcome'] {
  const proofs = childrenNamed(leaf, 'proof');
  const wasRun = (proof: XmlElement): boolean =>
    proof.attributes.obsolete !== 'true' &&
    childrenNamed(proof, 'result').some(({ attributes }) => !attributes.status?.includes('failure'));
  if (proofs.some((proof) => wasRun(proof) && validResult(proof))) return 'valid';
  return proofs.every(wasRun) ? 'unproved' : 'crashed';
}

/** Runs the recorded proofs of a model. A goal with none is unproved, however easy it is. */
export async function replaySession(run: TestRun, source: ModelFile, effort: Effort): Promise<Goal[]> {
  const model = source.file;
  // A session holds no locations. This also shows that the model is well formed.
  const goals = await listGoals(run, model, effort);
  if (goals.length === 0) return [];
  const file = new Session(run, source);
  const recorded = file.read();
  const recordedLeaves = leavesOf(recorded);
  requireSameGoals(recordedLeaves, goals, model);
  const provers = await Provers.of(run.setting.tools);
  const staged = structuredClone(recorded);
  fitProvers(run, staged, provers, effort);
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
  const absent = childrenNamed(recorded, 'prover').filter(({ attributes }) => !provers.find(attributes.name ?? ''));
  return goals.map((goal, index) => {
    const outcome = outcomeOf(leaves[index] as XmlElement);
    const needed = absent.find((prover) => proofsBy(prover, recordedLeaves[index] as XmlElement).some(validResult));
    if (needed && outcome !== 'valid')
      throw provers.lack(
        needed.attributes.name ?? '',
        `The session of ${model} proves the goal ${goal.goal} with it. `,
      );
    return { ...goal, outcome };
  });
}
