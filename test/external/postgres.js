import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import knex from 'knex';
import { makeFolder } from '../support/files.js';
import { until } from '../support/waiting.js';
import { freePort } from './shared.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
export const READER_PASSWORD = 'reader-secret';

/** A PostgreSQL of its own on loopback, with a `reader` who has to give a password. */
export async function startPostgres(t) {
  const bin =
    process.env.SITEMAPPER_TEST_PG_BIN ?? `${DEBIAN_VERSIONS}/${Math.max(...readdirSync(DEBIAN_VERSIONS))}/bin`;
  const files = makeFolder(t);
  // PostgreSQL refuses to run as root.
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const account = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (account.uid) chownSync(files.folder, account.uid, account.gid);
  const options = { ...account, cwd: files.folder, stdio: 'ignore' };
  execFileSync(`${bin}/initdb`, ['-D', 'data', '-U', 'owner', '-E', 'UTF8', '--no-sync'], options);
  files.write('data/pg_hba.conf', 'host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n');

  const port = await freePort();
  const settings = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    'shared_preload_libraries=pg_stat_statements',
    'timezone=Europe/Amsterdam',
  ];
  const server = spawn(
    `${bin}/postgres`,
    ['-D', 'data', '-p', port, ...settings.flatMap((setting) => ['-c', setting])],
    options,
  );
  const silent = () => {};
  const owner = knex({
    client: 'pg',
    connection: { host: '127.0.0.1', port, user: 'owner', database: 'postgres' },
    log: { warn: silent },
  });
  t.teardown(async () => {
    await owner.destroy();
    server.kill('SIGINT');
    await once(server, 'exit');
  });
  await until(() => owner.raw('select 1').catch(silent));
  await owner.raw(
    `create extension pg_stat_statements; create role reader login password '${READER_PASSWORD}' in role pg_read_all_data`,
  );
  return { owner, url: `postgres://reader:${READER_PASSWORD}@127.0.0.1:${port}/postgres` };
}
