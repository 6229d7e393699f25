import { execFileSync } from 'node:child_process';
import { isIP } from 'node:net';
import t from 'tap';
import { messageOf } from '#dist/platform/errors.js';
import { openPool } from '#dist/sources/sql/connection.js';
import { makeFolder } from '../support/files.js';
import { testSource } from '../support/source-suite.js';
import { startSqlServer } from '../support/sql-server-stand-in.js';
import { startTdsServer } from '../support/tds/server.js';

// The real driver and the TDS stand-in, with certificates from openssl.

const files = makeFolder(t);

/** A self-signed certificate, which is then its own authority. */
function certificate(name, altNames) {
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${name} -addext subjectAltName=${altNames}`;
  const output = `-keyout ${name}.key -out ${name}.pem`;
  execFileSync('openssl', `${request} ${output}`.split(' '), { cwd: files.folder, stdio: 'ignore' });
  return { file: files.at(`${name}.pem`), cert: files.read(`${name}.pem`), key: files.read(`${name}.key`) };
}
const forAddress = certificate('address', 'IP:127.0.0.1');
const forName = certificate('name', 'DNS:localhost');
const forOthers = certificate('others', 'IP:127.0.0.2,DNS:127.0.0.1,DNS:*.0.0.1');

/** How a login reached a server with these TLS options, if it did, and what went wrong. */
async function connect(t, tls, settings) {
  const { port, database, user, password, logins } = await startTdsServer(t, { tls });
  const place = { dialect: 'mssql', host: '127.0.0.1', port, database };
  const pool = await openPool({ ...place, user, password, timeoutSeconds: 30, ...settings });
  const error = await pool.raw('select 1 as one').then(() => '', messageOf);
  await pool.destroy();
  const [login] = logins;
  return { login: !login ? 'none' : login.tls ? 'encrypted' : 'plain', serverName: login?.serverName, error };
}

t.test('the shared suite, over TLS', async (t) =>
  testSource(t, (t, collection) => startSqlServer(t, collection, { tls: forName }), { size: 2500 }),
);

t.test('a server with nothing newer than TLS 1.0 or 1.1 is named as that, and tls="off" reaches it', async (t) => {
  for (const maxVersion of ['TLSv1', 'TLSv1.1']) {
    const old = { ...forName, minVersion: 'TLSv1', maxVersion, ciphers: 'DEFAULT@SECLEVEL=0' };
    const seen = await connect(t, old);
    t.match(seen, { login: 'none', error: /nothing newer than TLS 1\.1 \(.*SSL routines: [a-z\d ]+\)\. Install/ });
    t.match(await connect(t, old, { tls: 'off' }), { login: 'plain', error: /^$/ });
  }
});

t.test('a server named by its address is reached in every mode', async (t) => {
  t.match(await connect(t, undefined, { tls: 'off' }), { login: 'plain' });
  for (const [identity, settings] of [
    [forName, {}],
    [forName, { tls: 'trust' }],
    [forAddress, { tls: 'verify', ca: forAddress.file }],
  ]) {
    const seen = await connect(t, identity, settings);
    t.match(seen, { login: 'encrypted' });
    t.notOk(isIP(seen.serverName), 'RFC 6066 allows no address as the server name');
  }
});

t.test('with verify, the login goes only to a certificate for that very address, from that authority', async (t) => {
  for (const identity of [forName, forOthers]) {
    t.match(await connect(t, identity, { tls: 'verify', ca: identity.file }), {
      login: 'none',
      error: "IP: 127.0.0.1 is not in the cert's list",
    });
  }
  for (const ca of [undefined, forName.file])
    t.match(await connect(t, forAddress, { tls: 'verify', ca }), { login: 'none', error: /self.signed.*<Source ca>/ });
});

t.test('a server named by its host name is verified by that name', async (t) => {
  t.match(await connect(t, forName, { host: 'localhost', ca: forName.file }), {
    login: 'encrypted',
    serverName: /^localhost$/,
  });
  t.match(await connect(t, forAddress, { host: 'localhost', ca: forAddress.file }), {
    login: 'none',
    error: 'does not match',
  });
});
