import { remember } from '../../../files/memo.js';
import type { Step } from './steps.js';

const ROOT = 0;

/** The opening steps within which a case stopped. A later case that starts with the same would stop there too. */
export class Stems {
  /** A trie: for a step and a node, the next node, or minus the number of the case whose stem ends there. */
  private readonly edges = new Map<string, Map<number, number>>();
  private nodes = ROOT;

  add(stem: readonly Step[], number: number): void {
    let node = ROOT;
    for (const [index, { key }] of stem.entries()) {
      const edges = remember(this.edges, key, () => new Map<number, number>());
      if (index === stem.length - 1) edges.set(node, -number);
      else node = remember(edges, node, () => ++this.nodes);
    }
  }

  /** The number of the case that filters this one. */
  find(steps: readonly Step[]): number | undefined {
    let node: number | undefined = ROOT;
    for (const { key } of steps) {
      node = this.edges.get(key)?.get(node);
      if (node === undefined || node < 0) return node && -node;
    }
    return undefined;
  }
}
