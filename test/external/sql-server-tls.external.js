import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, isIP } from 'node:net';
import { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import t from 'tap';
import { openPool } from '#dist/sources/sql/connection.js';
import { makeFolder } from '../support/files.js';

// The real driver meets the start of [MS-TDS]: PRELOGIN, a TLS handshake inside PRELOGIN packets, and LOGIN7.

const [REPLY, LOGIN7, PRELOGIN] = [0x04, 0x10, 0x12];
const [ENCRYPT_ON, ENCRYPT_NOT_SUPPORTED] = [1, 2];
const HEADER = 8;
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

function packet(type, body) {
  const header = Buffer.from([type, 1, 0, 0, 0, 0, 1, 0]);
  header.writeUInt16BE(HEADER + body.length, 2);
  return Buffer.concat([header, body]);
}

/** Takes one client as far as its login, notes in `seen` how that came, and hangs up. */
function receiveLogin(socket, identity, seen) {
  const tunnel = new Duplex({
    read() {},
    write: (bytes, _, done) => socket.write(packet(PRELOGIN, bytes), () => done()),
  });
  const note = (how, bytes) => {
    if (bytes[0] === LOGIN7) seen.login = how;
    socket.destroy();
  };
  const secure = new TLSSocket(tunnel, { isServer: true, cert: identity?.cert, key: identity?.key });
  secure.on('error', () => socket.destroy());
  secure.on('data', (bytes) => {
    seen.serverName = secure.servername;
    note('encrypted', bytes);
  });
  socket.on('error', () => {});
  socket.once('data', () => {
    // Two options, the version and the encryption, each with its offset and length, and then their values.
    const options = [0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xff];
    const values = [15, 0, 0, 0, 0, 0, identity ? ENCRYPT_ON : ENCRYPT_NOT_SUPPORTED];
    socket.write(packet(REPLY, Buffer.from([...options, ...values])));
    socket.on('data', (bytes) => {
      if (!identity) note('plain', bytes);
      else tunnel.push(bytes[0] === PRELOGIN ? bytes.subarray(HEADER) : bytes);
    });
  });
}

async function connect(identity, settings) {
  const seen = { login: 'none' };
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    receiveLogin(socket, identity, seen);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const place = { dialect: 'mssql', host: '127.0.0.1', port: server.address().port, database: 'museum' };
  const pool = await openPool({ ...place, user: 'reader', password: 'secret', timeoutSeconds: 30, ...settings });
  const error = await pool.raw('select 1').catch((error) => error);
  await pool.destroy();
  for (const socket of sockets) socket.destroy();
  await once(server.close(), 'close');
  return { ...seen, error: error.message };
}

t.test('a server named by its address is reached in every mode', async (t) => {
  t.match(await connect(undefined, { tls: 'off' }), { login: 'plain' });
  for (const [identity, settings] of [
    [forName, {}],
    [forName, { tls: 'trust' }],
    [forAddress, { tls: 'verify', ca: forAddress.file }],
  ]) {
    const seen = await connect(identity, settings);
    t.match(seen, { login: 'encrypted' });
    t.notOk(isIP(seen.serverName), 'RFC 6066 allows no address as the server name');
  }
});

t.test('with verify, the login goes only to a certificate for that very address, from that authority', async (t) => {
  for (const identity of [forName, forOthers]) {
    t.match(await connect(identity, { tls: 'verify', ca: identity.file }), {
      login: 'none',
      error: "IP: 127.0.0.1 is not in the cert's list",
    });
  }
  for (const ca of [undefined, forName.file])
    t.match(await connect(forAddress, { tls: 'verify', ca }), { login: 'none', error: /self.signed/ });
});

t.test('a server named by its host name is verified by that name', async (t) => {
  t.match(await connect(forName, { host: 'localhost', ca: forName.file }), {
    login: 'encrypted',
    serverName: /^localhost$/,
  });
  t.match(await connect(forAddress, { host: 'localhost', ca: forAddress.file }), {
    login: 'none',
    error: 'does not match',
  });
});
