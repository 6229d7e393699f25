import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { makeFolder } from '../support/files.js';
import { until } from '../support/waiting.js';

const NGINX = process.env.SITEMAPPER_TEST_NGINX ?? '/usr/sbin/nginx';

/** One nginx worker with `site` in its http block, once it answers at `url`. */
export async function startNginx(t, site, url) {
  if (!existsSync(NGINX)) throw new Error(`${NGINX} (Debian's nginx) is missing.`);
  const files = makeFolder(t);
  // Started by root, its worker runs as nobody.
  chmodSync(files.folder, 0o755);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${files.at(kind)};`,
  );
  files.write(
    'nginx.conf',
    `daemon off; pid ${files.at('pid')}; events {}\nhttp { access_log off; ${scratch.join(' ')}\n${site}\n}`,
  );
  const child = spawn(NGINX, ['-p', files.folder, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'inherit' });
  const ended = once(child, 'close');
  t.teardown(() => child.kill() && ended);
  await until(() =>
    child.exitCode === null ? fetch(url).catch(() => undefined) : Promise.reject(new Error('nginx ended.')),
  );
}
