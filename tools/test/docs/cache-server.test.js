import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { repository } from '../support/folders.js';
import { nginx } from '../support/nginx.js';
import { commandsOf } from './pages.js';

/** Its own mounts, network and processes: the machine's nginx, folders and ports are not touched. */
const inPrivate = (script) =>
  execa('unshare', ['-mnpf', '--mount-proc', '--kill-child', 'bash', '-ec', `ip link set lo up\n${script}`], {
    cwd: join(repository, 'docs'),
    env: { PATH: `${process.env.PATH}:${dirname(nginx)}` },
    reject: false,
  });

// nginx changes to the user www-data, which takes root.
const canIsolate = nginx && (await inPrivate('which curl openssl')).exitCode === 0;

(canIsolate ? test : test.skip)('the lines of ci.md make a cache server, and clear its old entries', async () => {
  const lines = commandsOf('docs/ci.md').filter((line) => /nginx|\/var\/cache/.test(line));
  const [install, ...setUp] = lines.slice(0, -1);
  expect(install).toBe('apt-get install nginx-light');
  const { stdout, stderr } = await inPrivate(`
    for folder in /run /var/cache /var/lib/nginx /var/log/nginx; do mount -t tmpfs -o mode=755 none $folder; done
    cp -a /etc/nginx /run/etc; mount --bind /run/etc /etc/nginx
    nginx
    ${setUp.join('\n')}
    ask() {
      token=$(grep " $1;" /etc/nginx/nx-cache-tokens | grep -oE '[0-9a-f]{48}' || true); shift
      curl -s --noproxy '*' --retry 9 --retry-delay 1 --retry-connrefused -o /dev/null -w '%{http_code} ' \\
        -H "Authorization: Bearer $token" "$@" http://127.0.0.1:8080/v1/cache/123
    }
    ask nobody; ask read -XPUT -d entry; ask write -XPUT -d entry
    timeout 9 sh -c 'until [ -e /var/cache/nx/v1/cache/123 ]; do sleep 0.02; done'
    ${lines.at(-1)}; ask read
    touch -d '40 days ago' /var/cache/nx/v1/cache/123
    ${lines.at(-1)}; ask read`);
  expect([stdout, stderr]).toEqual(['401 403 200 200 404 ', expect.not.stringMatching(/emerg|error/)]);
});
