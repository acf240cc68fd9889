import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { TestError } from '../../errors.js';
import { NO_CODE, UNDETERMINED, type Kind, type Measured, type Obligation } from '../model.js';

const EXEMPTED = ['*', '#', '@'];
/** Pragmas and contracts, what cannot be covered, and what `Cov_Off` leaves out. */
const NO_OBLIGATION = ['.', '0', 'D'];

const childrenOf = (parent: XmlElement | null | undefined, name: string): XmlElement[] =>
  parent?.children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name) ?? [];

const linesOf = (element: XmlElement): Partial<Record<string, string>>[] =>
  childrenOf(childrenOf(element, 'src')[0], 'line').map(({ attributes }) => attributes);

const markOf = ({ attributes }: XmlElement): string => attributes.coverage ?? '.';

/** gnatcov copies source lines as they are, in any encoding and with their form feeds. Their text is not needed. */
function readRoot(path: string): XmlElement | null {
  return parseXml(readFileSync(path, 'latin1').replaceAll(/ (src|text)="[^"]*"/g, '')).root;
}

function obligationOf(kind: Kind, element: XmlElement, hits: number | boolean): Obligation {
  const lines = linesOf(element);
  const [first, last] = [lines[0], lines.at(-1)];
  const column = Number(first?.column_begin ?? 1);
  return [kind, Number(first?.num), column, Number(last?.num), Number(last?.column_end ?? column), Number(hits)];
}

function hitsOf(element: XmlElement): number {
  const mark = markOf(element);
  return mark === '?' ? UNDETERMINED : Number(mark === '+');
}

/** At an MC/DC level, a decision's own mark is about its conditions. So `messages` must tell of its outcomes. */
function decisionObligations(decision: XmlElement, messages: string): Obligation[] {
  const conditions = childrenOf(decision, 'condition');
  const obligations = (whenTrue: number | boolean, whenFalse: number | boolean, hits = hitsOf): Obligation[] => [
    obligationOf('true', decision, whenTrue),
    obligationOf('false', decision, whenFalse),
    ...conditions.map((condition) => obligationOf('condition', condition, hits(condition))),
  ];
  // gnatcov does not count the conditions of such a decision.
  if (markOf(decision) === '?' || messages.includes('not instrumented for decision'))
    return obligations(UNDETERMINED, UNDETERMINED, () => NO_CODE);
  if (NO_OBLIGATION.includes(markOf(decision))) return [];
  const [, missing] = /outcome (TRUE|FALSE) never exercised/.exec(messages) ?? [];
  if (missing) return obligations(missing === 'FALSE', missing === 'TRUE');
  const tookBoth = markOf(decision) === '+' || conditions.some((condition) => markOf(condition) !== '.');
  return obligations(tookBoth, tookBoth);
}

/** A declaration of a pure unit reads as missed until a trace has its unit, and as no obligation from then on. */
function statementObligation(statement: XmlElement): Obligation {
  return obligationOf('statement', statement, NO_OBLIGATION.includes(markOf(statement)) ? NO_CODE : hitsOf(statement));
}

function readSource(source: XmlElement): Measured {
  const mappings = childrenOf(source, 'src_mapping');
  const all = (name: string): XmlElement[] => mappings.flatMap((mapping) => childrenOf(mapping, name));
  const messages = new Map<string | undefined, string>();
  for (const { attributes } of all('message')) {
    const id = /#(\d+)/.exec(attributes.SCO ?? '')?.[1];
    messages.set(id, `${messages.get(id) ?? ''}\n${attributes.message ?? ''}`);
  }
  return {
    obligations: [
      ...all('statement').map(statementObligation),
      ...all('decision').flatMap((decision) =>
        decisionObligations(decision, messages.get(decision.attributes.id) ?? ''),
      ),
    ],
    exempt: mappings.flatMap((mapping) =>
      EXEMPTED.includes(markOf(mapping)) ? [Number(linesOf(mapping)[0]?.num)] : [],
    ),
  };
}

/** Reads the output of `--annotate=xml`, by the base name of each source. Release 26 gives whole paths. */
export function readXmlReport(folder: string): Map<string, Measured> {
  const [report] = childrenOf(readRoot(join(folder, 'index.xml')), 'coverage_report');
  const sources = new Map<string, Measured>();
  for (const { attributes } of childrenOf(childrenOf(report, 'sources')[0], 'xi:include')) {
    const source = readRoot(join(folder, basename(attributes.href ?? '')));
    if (source) sources.set(basename(source.attributes.file ?? ''), readSource(source));
  }
  // gnatcov exits with 0 when it cannot open a source, and leaves it out.
  const lost = childrenOf(childrenOf(report, 'coverage_summary')[0], 'file').find(
    (file) =>
      childrenOf(file, 'metric')[0]?.attributes.count !== '0' && !sources.has(basename(file.attributes.name ?? '')),
  );
  if (lost)
    throw new TestError(
      `gnatcov's report has no details for ${lost.attributes.name ?? ''}: it did not find the source.`,
    );
  return sources;
}
