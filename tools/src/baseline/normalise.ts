/** How a driver's output is compared with its baseline. */
export type BaselineStyle = 'proof' | 'build' | 'program';

// eslint-disable-next-line no-control-regex -- the separators that upstream's runner splits at
const LINE_BREAK = /\r\n|[\n\r\v\f\u001c-\u001e\u0085\u2028\u2029]/;
const REPORT_START = /^Analyzed \d+ units?$/;
const LOCATION = /^(.*?):(\d+):(\d+):(.*)$/s;

export function splitLines(text: string): string[] {
  const lines = text.split(LINE_BREAK);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function byCodePoint(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

function trimEmptyLines(lines: string[]): string[] {
  return lines.slice(Math.max(lines.findIndex(Boolean), 0), lines.findLastIndex(Boolean) + 1);
}

/** From release 16 a message ends with how the provers failed, which depends on the machine and is no part of a verdict. */
export function withoutFeedback(text: string): string {
  return text.replaceAll(/ \[provers (?:gave up|reached)[^\]\n]*\]/g, '');
}

export function hasAnalysisReport(text: string): boolean {
  return splitLines(text).some((line) => REPORT_START.test(line));
}

/** The part of `gnatprove.out` that lists what was analysed, without the figures that any edit would change. */
export function analysisReport(gnatproveOut: string): string {
  const lines = splitLines(gnatproveOut);
  const start = lines.findIndex((line) => REPORT_START.test(line));
  return trimEmptyLines(start < 0 ? [] : lines.slice(start))
    .join('\n')
    .replaceAll(/(\.ad[sb](?:\.in)?):\d+(?::\d+)?/g, '$1')
    .replaceAll(/(flow analyzed \(\d+ errors), \d+ checks/g, '$1')
    .replaceAll(/(and proved) \(\d+ checks\)/g, '$1')
    .replaceAll(/(and not proved), \d+ checks out of \d+ proved/g, '$1');
}

/** Proving on several cores reports in no order, so messages are sorted. Repeats count. */
function proofLines(text: string): string[] {
  const lines = splitLines(text).flatMap((line) => (line.includes(': info: ') ? [] : line.trimEnd()));
  const start = lines.findIndex((line) => REPORT_START.test(line));
  const messages = (start < 0 ? lines : lines.slice(0, start)).filter(Boolean).sort(byCodePoint);
  return start < 0 ? messages : trimEmptyLines([...messages, '', ...lines.slice(start)]);
}

/** The lines that count, of an output or of a baseline. */
export function comparedLines(text: string, style: BaselineStyle): string[] {
  if (style === 'proof') return proofLines(text);
  if (style === 'build') return splitLines(text).flatMap((line) => line.trim() || []);
  const lines = text.split(/\r?\n/);
  return lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1);
}

/** By file, line, column and text. Lines with no location come last. */
export function sortByLocation(lines: readonly string[]): string[] {
  return lines
    .map((line) => {
      const [, file = 'zzzzz', row = '0', column = '0', rest = line] = LOCATION.exec(line) ?? [];
      return { line, file, row: Number(row), column: Number(column), rest };
    })
    .sort((a, b) => byCodePoint(a.file, b.file) || a.row - b.row || a.column - b.column || byCodePoint(a.rest, b.rest))
    .map(({ line }) => line);
}
