import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';
import { skipTo, UNIT_WORDS } from './declarations.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize } from './tokens.js';

/** The declaration, the stub or the body of a subprogram, an entry, a package, a task or a protected unit. */
export interface ProgramUnit {
  /** As written. */
  name: string;
  /** For a subunit, the full name of its parent, in lower case. */
  parent?: string;
  /** The same for the parts of one unit, and different for overloads. */
  signature: string;
  line: number;
  part: 'declaration' | 'stub' | 'body';
  /** A package or a protected unit, whose subprograms can be called from outside it. */
  isContainer: boolean;
  isGeneric: boolean;
  /** Its own aspect or pragma turns SPARK_Mode off, or that of the private part that it is in. */
  isOff: boolean;
  /** It has statements or an expression. */
  hasCode: boolean;
  inner: ProgramUnit[];
}

/** What an `end` closes: a unit, or a block within it. */
interface Scope {
  unit?: ProgramUnit;
  hasBegun: boolean;
  /** Its private part has turned SPARK_Mode off. */
  isOff?: boolean;
}

class UnitReader {
  private readonly cursor: TokenCursor;
  private readonly outermost: ProgramUnit[] = [];
  private readonly scopes: Scope[] = [];
  /** What a `pragma SPARK_Mode` here would be about. gnatprove itself reports one that follows `begin`. */
  private latest: { isOff?: boolean } | undefined;
  /** What has been said of the next unit, ahead of it. */
  private ahead: Pick<Partial<ProgramUnit>, 'isGeneric' | 'parent'> = {};
  private counted = { offset: 0, line: 1 };

  constructor(private readonly text: string) {
    this.cursor = new TokenCursor(tokenize(text));
  }

  read(): ProgramUnit | undefined {
    const { cursor, scopes } = this;
    while (!cursor.done) {
      if (cursor.at(...UNIT_WORDS)) this.readUnit();
      else if (cursor.accept('pragma')) this.readPragma();
      else if (cursor.accept('private')) this.latest = cursor.at('pragma') ? scopes.at(-1) : undefined;
      else if (cursor.accept('generic')) this.ahead.isGeneric = true;
      else if (cursor.accept('separate') && cursor.accept('(')) this.ahead.parent = cursor.name();
      else {
        this.latest = undefined;
        if (cursor.accept('declare', 'do')) scopes.push({ hasBegun: cursor.peek(-1)?.value === 'do' });
        else if (cursor.accept('begin')) this.begin();
        else if (cursor.accept('end')) this.end();
        // A formal subprogram, the profile of an access type and an interface declare no unit.
        else if (cursor.accept('with', 'access', 'is')) while (cursor.accept(...UNIT_WORDS));
        else if (cursor.at('(', '[')) this.skipBrackets();
        else cursor.next();
      }
    }
    return this.outermost[0];
  }

  private readUnit(): void {
    const { cursor, scopes } = this;
    const kind = cursor.next()?.value ?? '';
    const isSubprogram = ['procedure', 'function', 'entry'].includes(kind);
    const isBody = cursor.accept('body');
    cursor.accept('type');
    const line = this.lineHere();
    let name = cursor.next()?.text ?? '';
    while (cursor.accept('.')) name += `.${cursor.next()?.text ?? ''}`;
    const unit: ProgramUnit = {
      ...{ name, line, signature: name.toLowerCase() + (isSubprogram ? this.readProfile() : ''), inner: [] },
      ...{ part: isBody ? 'body' : 'declaration', isContainer: kind === 'package' || kind === 'protected' },
      ...{ isGeneric: false, isOff: scopes.at(-1)?.isOff ?? false, hasCode: false, ...this.ahead },
    };
    this.ahead = {};
    this.latest = unit;
    (scopes.findLast((scope) => scope.unit)?.unit?.inner ?? this.outermost).push(unit);

    this.readAspects(unit, 'is', ';');
    if (cursor.accept('is')) {
      const isInstance = cursor.at('new') && (isSubprogram || kind === 'package');
      if (isSubprogram) unit.part = 'body';
      if (cursor.at('separate')) unit.part = 'stub';
      else if (cursor.at('(', '[')) unit.hasCode = true;
      else if (!isInstance && !cursor.at('abstract', 'null')) {
        scopes.push({ unit, hasBegun: false });
        // A task or a protected unit names its interfaces first.
        if (cursor.at('new')) cursor.skipPast('with');
        return;
      }
      this.readAspects(unit, ';');
    }
    cursor.next();
  }

  /** Without what one part of a subprogram may spell out and another not: the mode `in`, and prefixes. */
  private readProfile(): string {
    const { cursor } = this;
    const start = cursor.position;
    skipTo(cursor, 'is', ';', 'with', 'renames', 'when');
    let profile = '';
    for (let at = start - cursor.position; at < 0; at++) {
      const word = cursor.peek(at)?.value ?? '';
      if (word !== 'in' && word !== '.' && cursor.peek(at + 1)?.text !== '.') profile += ` ${word}`;
    }
    return profile;
  }

  private readAspects(unit: ProgramUnit, ...ends: string[]): void {
    const { cursor } = this;
    skipTo(cursor, 'spark_mode', ...ends);
    if (cursor.accept('spark_mode')) unit.isOff = cursor.accept('=>') && cursor.at('off');
    skipTo(cursor, ...ends);
  }

  private readPragma(): void {
    const { cursor, latest } = this;
    if (cursor.accept('spark_mode') && latest) latest.isOff = cursor.at('(') && cursor.peek(1)?.value === 'off';
    cursor.skipPast(';');
  }

  private begin(): void {
    const scope = this.scopes.at(-1);
    if (!scope || scope.hasBegun) this.scopes.push({ hasBegun: true });
    else {
      scope.hasBegun = true;
      if (scope.unit) scope.unit.hasCode = true;
    }
  }

  private end(): void {
    if (!this.cursor.accept('if', 'loop', 'case', 'record', 'select')) this.scopes.pop();
  }

  /** A declare expression has a `begin` but no `end`. */
  private skipBrackets(): void {
    this.cursor.next();
    skipTo(this.cursor, ')', ']');
  }

  private lineHere(): number {
    const { offset = this.text.length } = this.cursor.peek() ?? {};
    const line = this.counted.line + this.text.slice(this.counted.offset, offset).split(/\r\n?|\n/).length - 1;
    this.counted = { offset, line };
    return line;
  }
}

const known = new LastingMemo<string, ProgramUnit | undefined>();

/** The outermost unit of a source, with those that it holds. */
export function libraryItemOf(file: InputFile): ProgramUnit | undefined {
  return remember(known, file.digest, () => new UnitReader(sourceText(file.bytes)).read());
}
