import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '#src/cache/store.js';
import { tempFolder } from '../support/folders.js';

test('a damaged, cut or misplaced entry is a miss', () => {
  const store = new Store(tempFolder());
  store.put('results', 'key', { status: 'FAIL' });
  const path = join(store.folder, 'results/key');
  const entry = readFileSync(path);
  expect(store.get('results', 'key')).toEqual({ status: 'FAIL' });
  writeFileSync(join(store.folder, 'results/other'), entry);
  expect(store.get('results', 'other')).toBeUndefined();
  for (const damaged of [
    entry.subarray(0, -1),
    Buffer.from(entry.toString('latin1').replace('FAIL', 'PASS'), 'latin1'),
    '',
  ]) {
    writeFileSync(path, damaged);
    expect(store.get('results', 'key')).toBeUndefined();
  }
});

test('it stays within its limit by dropping what was used least recently', () => {
  const store = new Store(tempFolder(), 10_000 / 2 ** 20);
  for (let number = 0; number < 30; number++) {
    store.put('objects', `k${number}`, Buffer.alloc(1000));
    utimesSync(join(store.folder, `objects/k${number}`), number, number);
  }
  store.get('objects', 'k0');
  store.trim();
  const kept = readdirSync(join(store.folder, 'objects'));
  expect(kept).toEqual(expect.arrayContaining(['k0', 'k29']));
  expect(kept.reduce((sum, key) => sum + statSync(join(store.folder, 'objects', key)).size, 0)).toBeLessThan(10_000);
});

test('a store that cannot be written is only ever a miss', () => {
  const store = new Store(join(tempFolder({ file: '' }), 'file'));
  store.put('results', 'key', 1);
  expect(store.get('results', 'key')).toBeUndefined();
});
