import type { Token } from './tokens.js';

export class TokenCursor {
  constructor(
    private readonly tokens: readonly Token[],
    public position = 0,
  ) {}

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  peek(ahead = 0): Token | undefined {
    return this.tokens[this.position + ahead];
  }

  next(): Token | undefined {
    return this.tokens[this.position++];
  }

  /** Whether the next token is one of these lower-case words or symbols. */
  at(...values: string[]): boolean {
    const token = this.peek();
    return token !== undefined && token.kind !== 'string' && values.includes(token.value);
  }

  accept(...values: string[]): boolean {
    const found = this.at(...values);
    if (found) this.position++;
    return found;
  }

  /** The tokens from an earlier position up to this one. */
  since(start: number): Token[] {
    return this.tokens.slice(start, this.position);
  }

  /** The tokens up to one of `ends` that is outside brackets, which is left to read. */
  until(...ends: string[]): Token[] {
    const start = this.position;
    for (let depth = 0; !this.done && (depth > 0 || !this.at(...ends)); this.position++)
      depth += Number(this.at('(', '[')) - Number(this.at(')', ']'));
    return this.since(start);
  }

  skipPast(value: string): void {
    while (!this.done && !this.accept(value)) this.position++;
  }

  /** A dotted name in lower case, or '' if none comes next. */
  name(): string {
    return this.writtenName().toLowerCase();
  }

  writtenName(): string {
    const parts: string[] = [];
    while (this.peek()?.kind === 'word') {
      parts.push(this.next()?.text ?? '');
      if (!this.accept('.')) break;
    }
    return parts.join('.');
  }
}
