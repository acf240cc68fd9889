import { remember } from '../../../files/memo.js';
import { successors, type Block } from './blocks.js';

/** Blocks in an order in which each comes after those that lead to it. A nested list is a loop, its head first. */
export type Schedule = (Block | Schedule)[];

function closure(start: Iterable<Block>, next: (block: Block) => Block[]): Set<Block> {
  const found = new Set(start);
  for (const block of found) for (const other of next(block)) found.add(other);
  return found;
}

export class ControlFlow {
  private readonly after = new Map<Block, Block[]>();
  private readonly before = new Map<Block, Block[]>();

  constructor(private readonly blocks: readonly Block[]) {
    const byId = new Map(blocks.map((block) => [block.id, block]));
    for (const block of blocks) {
      const next = successors(block).flatMap((id) => byId.get(id) ?? []);
      this.after.set(block, next);
      for (const other of next) remember(this.before, other, () => []).push(block);
    }
  }

  schedule(): Schedule {
    const order: Block[] = [];
    const seen = new Set<Block>();
    const visit = (block: Block): void => {
      if (seen.has(block)) return;
      seen.add(block);
      this.next(block).forEach(visit);
      order.push(block);
    };
    this.blocks.slice(0, 1).forEach(visit);
    return this.nest(order.reverse(), false);
  }

  /** Whether anything is called while an exception passes through, which could raise another in its place. */
  callsWhileUnwinding(): boolean {
    const landingPads = this.blocks.slice(1).filter((block) => this.previous(block).length === 0);
    const reraises = this.blocks.filter(({ jump }) => jump.kind === 'none' && jump.reraises);
    const onTheWay = closure(reraises, (block) => this.previous(block));
    return [...closure(landingPads, (block) => this.next(block))].some(
      (block) => onTheWay.has(block) && block.statements.some(({ kind }) => kind === 'call' || kind === 'unknown'),
    );
  }

  private next(block: Block): Block[] {
    return this.after.get(block) ?? [];
  }

  private previous(block: Block): Block[] {
    return this.before.get(block) ?? [];
  }

  private nest(order: Block[], isLoop: boolean): Schedule {
    const schedule: Schedule = [];
    const rank = new Map(order.map((block, index) => [block, index]));
    const placed = new Set<Block>();
    for (const [index, head] of order.entries()) {
      if (placed.has(head)) continue;
      const isLater = (block: Block): boolean => (rank.get(block) ?? -1) >= index && !placed.has(block);
      const latches = isLoop && index === 0 ? [] : this.previous(head).filter(isLater);
      const body = closure(latches, (block) => (block === head ? [] : this.previous(block).filter(isLater)));
      const members = body.size > 0 ? order.filter((block) => body.has(block) || block === head) : [];
      members.forEach((block) => placed.add(block));
      schedule.push(members.length > 0 ? this.nest(members, true) : head);
    }
    return schedule;
  }
}
