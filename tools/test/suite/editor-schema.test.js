import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { repository } from '../support/folders.js';
import { filesUnder } from '#src/files/walk.js';
import { SCAFFOLDS } from '#src/adopt/scaffolds.js';

const read = (path) => readFileSync(join(repository, path), 'utf8');
const schemaOf = (name) => JSON.parse(read(`dist/schemas/${name}.json`));
const ajv = new Ajv({ strict: false });
const [isTest, isWorkspace] = ['test', 'workspace'].map((name) => ajv.compile(schemaOf(name)));

test('an editor accepts every example, every scaffold, and scalars that YAML does not take for text', () => {
  const examples = filesUnder(join(repository, 'tests')).filter((path) => path.endsWith('test.yaml'));
  const texts = [
    ...examples.map((path) => read(join('tests', path))),
    ...Object.values(SCAFFOLDS).map((files) => files['test.yaml']),
    'driver: exec\nlarge: yes\nargs: [1, 1.10, true]\nmatrix: {BITS: [32, 64]}',
  ];
  expect(examples.length).toBeGreaterThan(10);
  expect(texts.filter((text) => !isTest(parse(text)))).toEqual([]);
  expect(isWorkspace(JSON.parse(read('workspace.json')))).toBe(true);
});

test.each([
  'large: true',
  'driver: exce',
  'driver: exec\nlevel: 1',
  'driver: proof\nlevel: 9',
  'driver: proof\nsplit: files',
  'driver: exec\nlarge: maybe',
])('an editor flags %j', (text) => expect(isTest(parse(text))).toBe(false));

test('an editor flags a misspelt key of workspace.json', () => {
  expect(isWorkspace({ librarys: {} })).toBe(false);
});

test('every key and option has a description', () => {
  const schemas = [
    ...schemaOf('test').allOf.map(({ then }) => then),
    ...['workspace', 'executor', 'generator-test'].map(schemaOf),
  ];
  // A group of keys may leave the describing to them.
  const bareKeys = ({ properties }) =>
    Object.entries(properties).flatMap(([key, schema]) => {
      if (schema.description || ['driver', '$schema'].includes(key)) return [];
      return schema.properties ? bareKeys(schema) : [key];
    });
  expect(schemas.flatMap(bareKeys)).toEqual([]);
});
