import { digestOf } from '../../files/digest.js';
import { remember } from '../../files/memo.js';
import { fieldsOfNode } from './node-kinds.js';

/** What gnatwhy3 is asked to prove of one subprogram, with nothing that depends on where the subprogram stands. */
export interface ProofObligation {
  digest: string;
  /** Today's numbers of its checks, in an order that every tree with this digest shares. */
  checkIds: number[];
}

/** Whether a name means something outside the tree, in a theory or a session, and so must keep its spelling. */
export type IsFixed = (stem: string) => boolean;

/**
 * Names that may hold a serial number: temporaries, implicit types, loops, blocks, instances, overloads, projections.
 * This only chooses what is worth renaming. To take a user's name for one of them is harmless, as no two names merge.
 */
const MAY_BE_NUMBERED = /[Tt]emp___|[A-Za-z]\d+[bs](?![a-z\d])|[BL]_\d|GP\d|__\d|__projection$/;

/** gnatwhy3 makes the names of a reference type and its field from a type's, so these follow when the type is renamed. */
export const stemOf = (word: string): string => word.replace(/(__ref|__content)+$/, '');

export const mayBeRenamed = (stem: string): boolean => MAY_BE_NUMBERED.test(stem);

const CHECK_LABEL = /^GP_Check:(\d+):(VC_\w+):/;
/** These tie a term to a node of the compiler's tree, for messages and counterexamples. */
const NODE_LABEL = /^(GP_Pretty_Ada:|model_trace:\.?|branch_id=|Loop )(\d+)/;
const NAMING_LABEL = /^(name|GP_Shape):/;

class UnknownTree extends Error {}

/** Numbers things by their first appearance, so that two get one number only if they are the same. */
class Numbering {
  readonly known = new Map<string, number>();

  of(thing: string): number {
    return remember(this.known, thing, () => this.known.size);
  }
}

function textOf(value: unknown): string {
  if (typeof value !== 'string') throw new UnknownTree();
  return value;
}

/** Two trees have one form only if one is the other with other positions and comments, and renamed one to one. */
class CanonicalForm {
  readonly parts: string[] = [];
  readonly checks = new Numbering();
  private readonly names = new Numbering();
  private readonly adaNodes = new Numbering();
  private readonly variants = new Numbering();
  private readonly texts = new Map<string, string>();

  constructor(private readonly isFixed: IsFixed) {}

  add(value: unknown): void {
    if (typeof value === 'string') this.parts.push(this.renamed(value));
    else if (Array.isArray(value)) this.addArray(value);
    else if (value === null || typeof value === 'boolean') this.parts.push(String(value));
    else if (typeof value === 'number' && Number.isSafeInteger(value)) this.parts.push(String(value));
    else throw new UnknownTree();
  }

  private addArray(items: unknown[]): void {
    const [kind, number] = items;
    this.parts.push('[');
    if (typeof kind === 'string' && kind.startsWith('W_')) {
      const fields = fieldsOfNode(kind, items.length - 2);
      if (fields === undefined || typeof number !== 'number') throw new UnknownTree();
      // A node's number is for error messages, except that gnatwhy3 names two variables after a variant's.
      this.parts.push(kind === 'W_VARIANT' ? `${kind}#${this.variants.of(String(number))}` : kind);
      for (let index = 0; index < fields.length; index++) this.addField(fields.charAt(index), items[index + 2]);
    } else for (const item of items) this.add(item);
    this.parts.push(']');
  }

  private addField(letter: string, value: unknown): void {
    if (letter === '.') this.add(value);
    else if (letter === 'L') this.addLabels(value);
    else if (letter === 'M') this.parts.push(this.label(textOf(value)));
    else if (letter === 'C') this.parts.push(textOf(value) === '' ? 'silent' : 'comment');
    else if (value === null) this.parts.push('nowhere');
    else if (Array.isArray(value) && value.map((item) => typeof item).join() === 'string,number')
      this.parts.push('position');
    else throw new UnknownTree();
  }

  /** gnat2why writes a set in the order of its hashes. */
  private addLabels(labels: unknown): void {
    if (!Array.isArray(labels)) throw new UnknownTree();
    const inOrder = labels.map(textOf).sort();
    this.parts.push('{', ...inOrder.map((label) => this.label(label)).sort(), '}');
  }

  private label(text: string): string {
    const [, id, kind] = CHECK_LABEL.exec(text) ?? [];
    if (id !== undefined) return JSON.stringify([kind, this.checks.of(String(Number(id)))]);
    const [start, prefix, node = ''] = NODE_LABEL.exec(text) ?? [];
    if (start !== undefined) return JSON.stringify([prefix, this.adaNodes.of(node), text.slice(start.length)]);
    return NAMING_LABEL.test(text) ? this.renamed(text) : JSON.stringify([text]);
  }

  /** One text may hold several names, as in `function f`. A `#` of its own is doubled, to tell it from a number's. */
  private renamed(text: string): string {
    const rename = (word: string): string => {
      if (word === '#') return '##';
      const stem = stemOf(word);
      return mayBeRenamed(stem) && !this.isFixed(stem) ? `#${this.names.of(stem)}${word.slice(stem.length)}` : word;
    };
    return remember(this.texts, text, () => JSON.stringify(text.replaceAll(/\w+|#/g, rename)));
  }
}

/** Reads a `.gnat-json` file. Undefined if anything in it is not as a known release writes it. */
export function readObligation(tree: Buffer, isFixed: IsFixed): ProofObligation | undefined {
  const form = new CanonicalForm(isFixed);
  try {
    const { theory_declarations: theories, ...rest } = JSON.parse(tree.toString('latin1')) as Record<string, unknown>;
    if (!Array.isArray(theories) || Object.keys(rest).length > 0) return undefined;
    form.add(theories);
  } catch {
    // Also for a file that is cut short, or nested deeper than the stack allows.
    return undefined;
  }
  return { digest: digestOf(form.parts.join(' ')), checkIds: [...form.checks.known.keys()].map(Number) };
}
