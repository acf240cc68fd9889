import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document, type Node } from 'yaml';
import type { z } from 'zod';
import { messageOf, TestError } from '../errors.js';
import { LastingMemo, remember } from '../files/memo.js';
import { decodeText } from '../files/read.js';
import { describeIssues, type KeyPath } from './validate.js';

const MAX_YAML_KIB = 1024;
const MAX_ALIAS_COUNT = 1000;
const MAX_DEPTH = 100;
const TOO_DEEP = `it is nested beyond the limit of ${MAX_DEPTH} levels`;

export interface TestYaml {
  /** The file's path as messages show it. */
  label: string;
  source: string;
  /** Every scalar is still text. */
  fields: Readonly<Record<string, unknown>>;
}

function parse(source: string, lineCounter: LineCounter): Document {
  return parseDocument(source.replaceAll(/\r\n?/g, '\n'), {
    schema: 'failsafe',
    merge: true,
    // The library's own check takes quadratic time.
    uniqueKeys: false,
    lineCounter,
    prettyErrors: false,
  });
}

/** The first thing that makes a document unfit, and its offset. */
function faultOf(document: Document): [problem: string, offset: number] | undefined {
  const [error] = document.errors;
  if (error) return [error.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : error.message, error.pos[0]];
  let fault: [string, number] | undefined;
  const stop = (problem: string, { range }: Node): symbol => {
    fault = [problem, range?.[0] ?? 0];
    return visit.BREAK;
  };
  visit(document, {
    Alias: (_, alias, path) =>
      path.some((outer) => isNode(outer) && outer.anchor === alias.source)
        ? stop('an alias lies inside its own anchor', alias)
        : undefined,
    Collection(_, collection, path) {
      if (path.filter(isNode).length >= MAX_DEPTH) return stop(TOO_DEEP, collection);
      const keys = isMap(collection) ? collection.items.flatMap(({ key }) => (isScalar(key) ? key : [])) : [];
      const seen = new Set<unknown>();
      const repeated = keys.find(({ value }) => seen.size === seen.add(value).size);
      return repeated && stop('the key is there twice', repeated);
    },
  });
  return fault;
}

function readFields(source: string, label: string): Record<string, unknown> {
  const lines = new LineCounter();
  const document = parse(source, lines);
  const [problem, offset = 0] = faultOf(document) ?? [];
  if (problem !== undefined) {
    const { line } = lines.linePos(offset);
    const found = JSON.stringify(source.split(/\r\n?|\n/)[line - 1]?.slice(0, 80) ?? '').replaceAll(
      '\u00a0',
      '<no-break space>',
    );
    throw new TestError(`${label}:${line}: not valid YAML: ${problem}, in ${found}`);
  }
  try {
    return isMap(document.contents)
      ? (document.toJS({ maxAliasCount: MAX_ALIAS_COUNT }) as Record<string, unknown>)
      : {};
  } catch (failure) {
    throw new TestError(`${label}: not valid YAML: ${messageOf(failure)}`);
  }
}

// Most tests of a suite share a handful of texts.
const fieldsBySource = new LastingMemo<string, Record<string, unknown>>();

export function readTestYaml(bytes: Buffer, label: string): TestYaml {
  if (bytes.length > MAX_YAML_KIB * 1024)
    throw new TestError(`${label} is larger than the limit of ${MAX_YAML_KIB} KiB.`);
  const source = decodeText(bytes, label);
  return { label, source, fields: remember(fieldsBySource, source, () => readFields(source, label)) };
}

/** A test may ask for the place of thousands of keys. */
let lastParsed: { source: string; document: Document; lines: LineCounter } | undefined;

/** `file:line` of a key, or of the nearest key above it that exists. */
export function locateKey({ label, source }: TestYaml, path: KeyPath): string {
  if (lastParsed?.source !== source) {
    const counter = new LineCounter();
    lastParsed = { source, document: parse(source, counter), lines: counter };
  }
  const { document, lines } = lastParsed;
  for (let depth = path.length; depth > 0; depth--) {
    const parent = document.getIn(path.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path[depth - 1])?.key
      : document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return `${label}:${lines.linePos(node.range[0]).line}`;
  }
  return `${label}:1`;
}

type Readings = Map<z.ZodType, z.ZodSafeParseResult<unknown>>;
const settingsByFields = new WeakMap<object, Readings>();

/** Tests with the same text share their settings, so these must not be changed. */
export function readSettings<Settings>(yaml: TestYaml, schema: z.ZodType<Settings>): Settings {
  const bySchema = remember(settingsByFields, yaml.fields, (): Readings => new Map());
  const parsed = remember(bySchema, schema, () => schema.safeParse(yaml.fields)) as z.ZodSafeParseResult<Settings>;
  if (parsed.success) return parsed.data;
  throw new TestError(describeIssues(parsed.error, yaml.fields, (path) => locateKey(yaml, path)));
}
