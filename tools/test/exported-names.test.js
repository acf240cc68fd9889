import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './support/folders.js';

const SOURCES = join(repository, 'tools/src');
const DECLARATION = /^export (?:abstract |async )?(?:class|const|enum|function\*?|interface|let|type) (\w+)/gm;
/** Each generator gives its manifest under the names of GeneratorModule, which mean the same in all. */
const isManifestPart = (file, name) =>
  file.endsWith('/generator.ts') && ['description', 'properties', 'required'].includes(name);

test('an exported name has one meaning: no two files export it', () => {
  const filesByName = new Map();
  for (const file of readdirSync(SOURCES, { recursive: true }).filter((path) => path.endsWith('.ts'))) {
    for (const [, name] of readFileSync(join(SOURCES, file), 'utf8').matchAll(DECLARATION)) {
      if (!isManifestPart(file, name)) filesByName.set(name, new Set(filesByName.get(name)).add(file));
    }
  }
  expect(filesByName.get('TestResult')).toEqual(new Set(['report/result.ts']));
  expect(Object.fromEntries([...filesByName].filter(([, files]) => files.size > 1))).toEqual({});
});
