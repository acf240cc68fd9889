const TAB_STOP = 8;

type Place = readonly [line: number, column: number];

function withoutTabs(line: string): string {
  return line.split('\t').reduce((done, part) => done.padEnd(done.length + TAB_STOP - (done.length % TAB_STOP)) + part);
}

/**
 * Returns what moves a place in this source past any opening parentheses. To gnatcov, an expression function starts
 * at its parenthesis in Ada 2022 and inside it otherwise, so only that place is the same in every build.
 */
export function parenthesesSkipper(text = ''): (line: number, column: number) => Place {
  const lines = text.split('\n').map(withoutTabs);
  return (line, column) => {
    if (lines[line - 1]?.[column - 1] !== '(') return [line, column];
    for (let at = line, from = column - 1; at <= lines.length; at++, from = 0) {
      const rest = lines[at - 1]?.slice(from) ?? '';
      const offset = rest.search(/[^\s(]/);
      if (offset >= 0 && !rest.startsWith('--', offset)) return [at, from + offset + 1];
    }
    return [line, column];
  };
}
