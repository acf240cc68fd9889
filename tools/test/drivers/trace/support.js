import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { fixtures } from '../../support/folders.js';

const read = (path) => readFileSync(join(fixtures, 'trace', path), 'utf8');

/** Traces, with the verdicts that VDMJ gave them. */
export const recorded = JSON.parse(read('trace-cases.json'));

/** Ada twins of the two specifications. */
export const twins = Object.fromEntries(
  readdirSync(join(fixtures, 'trace/twins')).map((name) => [name, read(`twins/${name}`)]),
);

/** The files of a trace test. */
export const traceTest = (name, settings, sources = {}) => ({
  [`tests/${name}/test.yaml`]:
    typeof settings === 'string' ? settings : stringify({ driver: 'trace', ...settings }, { lineWidth: 0 }),
  ...Object.fromEntries(Object.entries(sources).map(([path, content]) => [`tests/${name}/${path}`, content])),
});

/** The rows of a trace's table in a result. */
export const rowsOf = ({ tables }, trace) => tables.find(({ title }) => title.startsWith(`${trace} (`)).rows;

/** One letter for each case of each trace: passed, failed, inconclusive, or S for filtered. */
export const lettersOf = (result) =>
  Object.fromEntries(
    result.tables[0].rows.map(({ cells: [trace] }) => [trace, rowsOf(result, trace).map(letterOf).join('')]),
  );

export const letterOf = ({ verdict }) => (/^filtered$/i.test(verdict) ? 'S' : verdict[0].toUpperCase());
