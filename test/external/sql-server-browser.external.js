import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import t from 'tap';
import { openPool } from '#dist/sources/sql/connection.js';
import { join, uint16 } from '../support/tds/bytes.js';
import { startTdsServer } from '../support/tds/server.js';

// A named instance is found by asking the SQL Server Browser service ([MC-SQLR]), whose port cannot be chosen. So its
// stand-in takes a loopback address of its own, which Linux has many of.

const BROWSER_PORT = 1434;
const RESPONSE = 0x05;
const INSTANCE = 'ServerName;SQL1;InstanceName;SQLEXPRESS;IsClustered;No;Version;15.0.2000.5';

/** Reads from an instance that the Browser gives these protocols; without any, the Browser is silent. */
async function readFromInstance(t, protocolsOf, timeoutSeconds = 30) {
  const host = `127.${randomInt(1, 255)}.${randomInt(255)}.${randomInt(1, 255)}`;
  const { port, database, user, password } = await startTdsServer(t, { host });
  const browser = createSocket('udp4', (_, client) => {
    if (!protocolsOf) return;
    const text = Buffer.from(`${INSTANCE};${protocolsOf(port)};;`);
    browser.send(join(RESPONSE, uint16(text.length), text), client.port, client.address);
  });
  await once(browser.bind(BROWSER_PORT, host), 'listening');
  t.teardown(() => browser.close());
  const place = { dialect: 'mssql', host, instance: 'SQLEXPRESS', database };
  const pool = await openPool({ ...place, user, password, timeoutSeconds });
  return pool.raw('select 1 as one').finally(() => pool.destroy());
}

t.test('a named instance is found through the Browser', async (t) => {
  t.same(await readFromInstance(t, (port) => `tcp;${port}`), [{ one: 1 }]);
});

t.test('Express as it is installed, with TCP or the Browser off, gets its cure', async (t) => {
  const cure = /SQLEXPRESS cannot be read: the instance is not found.*enable TCP\/IP.*start the SQL Server Browser/;
  await t.rejects(
    readFromInstance(t, () => String.raw`np;\\SQL1\pipe\sql\query`),
    cure,
  );
  await t.rejects(readFromInstance(t, undefined, 1), cure);
});
