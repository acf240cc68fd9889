import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { CacheServer } from '#src/cache/server.js';
import { Store } from '#src/cache/store.js';
import { tempFolder } from '../support/folders.js';

const entries = new Map();
let failing = false;
let requests = 0;
const server = createServer(async (request, response) => {
  const body = await buffer(request);
  const isPut = request.method === 'PUT';
  requests++;
  response.statusCode = failing ? 500 : entries.has(request.url) ? (isPut ? 409 : 200) : isPut ? 200 : 404;
  if (isPut && response.statusCode === 200) entries.set(request.url, body);
  response.end(isPut ? undefined : entries.get(request.url));
});

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

const machine = () =>
  new Store(
    tempFolder(),
    undefined,
    CacheServer.of({ NX_SELF_HOSTED_REMOTE_CACHE_SERVER: `http://127.0.0.1:${server.address().port}/` }),
  );

test("an entry that is damaged, or another key's, is a miss", async () => {
  entries.clear();
  const writer = machine();
  for (const key of ['a', 'b', 'c']) {
    writer.put('results', key, key);
    await writer.close();
  }
  const [a, b, c] = entries.keys();
  entries.set(a, entries.get(c)).set(b, Buffer.from('junk'));
  const reader = machine();
  await reader.fetch('results', ['a', 'b', 'c']);
  expect(['a', 'b', 'c'].map((key) => reader.get('results', key))).toEqual([undefined, undefined, 'c']);
});

test('a server that fails is soon left alone', async () => {
  [failing, requests] = [true, 0];
  const store = machine();
  await store.fetch(
    'results',
    Array.from({ length: 100 }, (_, index) => `key${index}`),
  );
  store.put('results', 'kept', 1);
  expect([await store.close(), store.get('results', 'kept')]).toEqual([expect.stringContaining('status 500'), 1]);
  expect(requests).toBeLessThan(20);
});
