import { TestError } from '../../../errors.js';
import { remember } from '../../../files/memo.js';
import type { Random } from '../../../harness/inputs/random.js';
import { AmbiguousContract, resultOf } from '../logic/contract.js';
import { holds, type Description } from '../logic/formula.js';
import { nameOf } from '../logic/partitions.js';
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

interface Node {
  leaving: Map<Morphism, Edge>;
  arriving: Edge[];
}

/** The edges from a partition that lead nearer to a target, and those that keep the distance. */
type Ways = Record<'nearer' | 'level', Edge[]>;

function promiseOf(model: Model, morphism: Morphism, from: Description): Description | undefined {
  if (!holds(morphism.match, from)) return undefined;
  try {
    return morphism.stages.reduce<Description | undefined>(
      (input, { contract }) => input && resultOf(contract, input),
      from,
    );
  } catch (error) {
    if (!(error instanceof AmbiguousContract)) throw error;
    const [input, ...results] = [from, ...error.results].map((description) => nameOf(description, model.properties));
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
  private latest?: { target: Description; distances: Map<Description, number>; ways: Map<Description, Ways> };

  constructor(model: Model, partitions: readonly Description[]) {
    const refuse = (problem: string): TestError => new TestError(`${model.locate(['morphisms'])}: ${problem}`);
    if (partitions.length * model.morphisms.length > MAX_PAIRS) {
      throw refuse(
        `${partitions.length} partitions times ${model.morphisms.length} morphisms is over the limit of ${MAX_PAIRS}.`,
      );
    }
    this.nodes = new Map(partitions.map((partition) => [partition, { leaving: new Map(), arriving: [] }]));
    for (const [from, { leaving }] of this.nodes) {
      for (const morphism of model.morphisms) {
        const to = promiseOf(model, morphism, from);
        if (to === undefined || !this.nodes.has(to)) continue;
        const edge = { from, to, morphism };
        leaving.set(morphism, edge);
        this.node(to).arriving.push(edge);
        this.edges.push(edge);
      }
    }
    if (this.edges.length === 0)
      throw refuse('no morphism leads from a partition to a partition. Check their contracts against the logic.');
    const [from, to] = this.unconnected(partitions).map((partition) => nameOf(partition, model.properties));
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
    if (this.latest?.target !== target)
      this.latest = { target, distances: this.distances(target, 'to'), ways: new Map() };
    const { distances, ways } = this.latest;
    const path: Edge[] = [];
    for (let here = start, detours = DETOURS; here !== target;) {
      const { nearer, level } = remember(ways, here, () => this.waysFrom(here, distances));
      const aside = detours > 0 ? level[random.below(level.length + nearer.length)] : undefined;
      const edge = aside && path.every(({ from }) => from !== aside.to) ? aside : random.pick(nearer);
      if (edge === aside) detours--;
      path.push(edge);
      here = edge.to;
    }
    return path.map(({ morphism }) => morphism);
  }

  private waysFrom(here: Description, distances: Map<Description, number>): Ways {
    const edges = [...this.node(here).leaving.values()].filter(({ to }) => to !== here);
    const gain = ({ to }: Edge): number => (distances.get(here) ?? 0) - (distances.get(to) ?? 0);
    return { nearer: edges.filter((edge) => gain(edge) > 0), level: edges.filter((edge) => gain(edge) === 0) };
  }

  private node(partition: Description): Node {
    return this.nodes.get(partition) as Node;
  }

  private distances(origin: Description, direction: 'to' | 'from'): Map<Description, number> {
    const distances = new Map([[origin, 0]]);
    for (const [partition, distance] of distances) {
      const { arriving, leaving } = this.node(partition);
      const next = direction === 'to' ? arriving.map(({ from }) => from) : [...leaving.values()].map(({ to }) => to);
      for (const neighbour of next) if (!distances.has(neighbour)) distances.set(neighbour, distance + 1);
    }
    return distances;
  }

  /** Two partitions with no path from the first to the second, or none. */
  private unconnected(partitions: readonly Description[]): Description[] {
    const [root = ''] = partitions;
    for (const direction of ['from', 'to'] as const) {
      const reached = this.distances(root, direction);
      const other = partitions.find((partition) => !reached.has(partition));
      if (other !== undefined) return direction === 'from' ? [root, other] : [other, root];
    }
    return [];
  }
}
