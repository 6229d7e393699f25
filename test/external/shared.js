import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const SHARED = process.env.SITEMAPPER_TEST_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url));

/** One of other people's files, which are not part of this project. If it is missing the run fails. */
export function shared(name) {
  const file = path.join(SHARED, name);
  if (!existsSync(file)) throw new Error(`${file} is missing. See "Tests" in docs/architecture.md.`);
  return file;
}

/** What xmllint holds against a document; empty if it is valid. */
export function schemaFaults(xml, schema) {
  const { error, status, stderr } = spawnSync(
    'xmllint',
    ['--nonet', '--noout', '--schema', shared(`schemas/${schema}`), '-'],
    { input: xml, encoding: 'utf8' },
  );
  if (error) throw new Error(`xmllint (Debian's libxml2-utils) could not be run: ${error.message}`);
  return status === 0 ? '' : stderr;
}

/** PublicUrl has to name the port before the service starts. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
