import { TestError } from '../../../errors.js';
import type { Random } from '../../../harness/inputs/random.js';
import { AmbiguousContract, resultOf } from '../logic/contract.js';
import { holds, type Description } from '../logic/formula.js';
import { descriptionName } from '../logic/partitions.js';
import type { Model, Morphism } from './model.js';

/** Partitions times morphisms. */
const MAX_PAIRS = 1_000_000;
/** Steps of a walk that may bring it no nearer, for variety. */
const DETOURS = 2;

export interface Edge {
  from: Description;
  to: Description;
  morphism: Morphism;
}

type Link = Edge & { end: Node };

interface Node {
  leaving: Map<Morphism, Link>;
  arriving: Node[];
  /** In the latest measure. */
  distance: number;
  /** The edges that shorten that distance, and those that keep it. */
  ways?: Record<'nearer' | 'level', Link[]>;
}

function waysFrom(node: Node): NonNullable<Node['ways']> {
  const edges = [...node.leaving.values()];
  return {
    nearer: edges.filter(({ end }) => end.distance < node.distance),
    level: edges.filter(({ end }) => end !== node && end.distance === node.distance),
  };
}

function promiseOf(model: Model, morphism: Morphism, from: Description): Description | undefined {
  if (!holds(morphism.match, from)) return undefined;
  try {
    return morphism.stages.reduce<Description | undefined>(
      (input, { contract }) => input && resultOf(contract, input),
      from,
    );
  } catch (error) {
    if (!(error instanceof AmbiguousContract)) throw error;
    const [input, ...results] = [from, ...error.results].map((description) =>
      descriptionName(description, model.properties),
    );
    throw new TestError(
      `${model.locate(morphism.key)}: wrong morphism: at ${input ?? ''} its branches give both ${results.join(' and ')}. ` +
        'Guard them so that one applies.',
    );
  }
}

/** The partitions, joined by the morphisms that lead from one to another. It is strongly connected. */
export class PartitionGraph {
  readonly edges: Edge[] = [];
  private readonly nodes: Map<Description, Node>;
  private goal?: Node;

  constructor(model: Model, partitions: readonly Description[]) {
    const refuse = (problem: string): TestError => new TestError(`${model.locate(['morphisms'])}: ${problem}`);
    if (partitions.length * model.morphisms.length > MAX_PAIRS) {
      throw refuse(
        `${partitions.length} partitions times ${model.morphisms.length} morphisms is over the limit of ${MAX_PAIRS}.`,
      );
    }
    this.nodes = new Map(
      partitions.map((partition) => [partition, { leaving: new Map(), arriving: [], distance: 0, ways: undefined }]),
    );
    for (const [from, node] of this.nodes) {
      for (const morphism of model.morphisms) {
        const to = promiseOf(model, morphism, from);
        if (to === undefined || !this.nodes.has(to)) continue;
        const edge = { from, to, morphism, end: this.node(to) };
        node.leaving.set(morphism, edge);
        edge.end.arriving.push(node);
        this.edges.push(edge);
      }
    }
    if (this.edges.length === 0)
      throw refuse('no morphism leads from a partition to a partition. Check their contracts against the logic.');
    const [from, to] = this.unconnected(partitions).map((partition) => descriptionName(partition, model.properties));
    if (from && to)
      throw refuse(`no morphisms lead from ${from} to ${to}. Add one, so that every partition can reach every other.`);
  }

  /** Those whose statements no edge runs. */
  idle(morphisms: readonly Morphism[]): Morphism[] {
    const used = new Set(
      [...new Set(this.edges.map(({ morphism }) => morphism))].flatMap(({ stages }) =>
        stages.map(({ action }) => action),
      ),
    );
    return morphisms.filter(({ stages }) => stages.length === 1 && !stages.some(({ action }) => used.has(action)));
  }

  edgeFrom(from: Description, morphism: Morphism): Edge | undefined {
    return this.nodes.get(from)?.leaving.get(morphism);
  }

  has(description: Description): boolean {
    return this.nodes.has(description);
  }

  /** A random path that never moves away from its target. */
  walk(start: Description, target: Description, random: Random): Morphism[] {
    const goal = this.node(target);
    if (this.goal !== goal) this.measure((this.goal = goal), 'to');
    const path: Morphism[] = [];
    let left: Node | undefined;
    for (let here = this.node(start), detours = DETOURS; here !== goal;) {
      const { nearer, level } = (here.ways ??= waysFrom(here));
      const aside = detours > 0 ? level[random.below(level.length + nearer.length)] : undefined;
      const edge = aside && aside.end !== left ? aside : random.pick(nearer);
      if (edge === aside) detours--;
      path.push(edge.morphism);
      [left, here] = [here, edge.end];
    }
    return path;
  }

  private node(partition: Description): Node {
    return this.nodes.get(partition) as Node;
  }

  /** Gives each node its distance to or from `origin`. */
  private measure(origin: Node, direction: 'to' | 'from'): void {
    for (const node of this.nodes.values()) [node.distance, node.ways] = [Infinity, undefined];
    origin.distance = 0;
    const reached = [origin];
    for (const { arriving, leaving, distance } of reached) {
      for (const next of direction === 'to' ? arriving : [...leaving.values()].map(({ end }) => end)) {
        if (next.distance < Infinity) continue;
        next.distance = distance + 1;
        reached.push(next);
      }
    }
  }

  /** Two partitions with no path from the first to the second, or none. */
  private unconnected(partitions: readonly Description[]): Description[] {
    const [root = ''] = partitions;
    for (const direction of ['from', 'to'] as const) {
      this.measure(this.node(root), direction);
      const other = partitions.find((partition) => this.node(partition).distance === Infinity);
      if (other !== undefined) return direction === 'from' ? [root, other] : [other, root];
    }
    return [];
  }
}
