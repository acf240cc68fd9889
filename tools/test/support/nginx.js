import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { which } from './conditions.js';
import { repository, tempFolder, writeFiles } from './folders.js';

/** Debian keeps it in a folder that only root has on PATH. */
export const nginx = which('nginx') ?? ['/usr/sbin/nginx'].find(existsSync);

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Serves the documented configuration on loopback, with the tokens `reader` and `writer`. */
export async function startCacheServer() {
  const folder = tempFolder({ 'cache/.keep': '' });
  const port = await freePort();
  const site = readFileSync(join(repository, 'docs/nginx-cache.conf'), 'utf8')
    .replaceAll('/etc/nginx/nx-cache-tokens', join(folder, 'tokens'))
    .replaceAll('/var/cache/nx', join(folder, 'cache'))
    .replaceAll(':8080', `:${port}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  writeFiles(folder, {
    tokens: '"~^Bearer reader$" read;\n"~^Bearer writer$" write;\n',
    'nginx.conf': `daemon off; master_process off; pid pid; events {}\nhttp { access_log off; ${temporary.join(' ')}\n${site}}`,
  });
  const server = execa(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { reject: false });
  // nginx writes its pid once it listens.
  while (!existsSync(join(folder, 'pid'))) {
    const ended = await Promise.race([server, sleep(20)]);
    if (ended) throw new Error(ended.stderr);
  }
  return {
    url: `http://127.0.0.1:${port}`,
    entries: join(folder, 'cache/v1/cache'),
    async stop() {
      server.kill();
      await server;
    },
  };
}
