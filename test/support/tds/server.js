import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Channel, MESSAGE } from './channel.js';
import { CHALLENGE, readResponse } from './ntlm.js';
import * as replies from './replies.js';
import { readCall, readLogin, wantsTls } from './requests.js';
import { StatementError, Tables } from './tables.js';

// Enough of SQL Server's protocol, TDS 7.4, for the real driver to log in and read. It is not SQL Server.

const { ENCRYPTION } = replies;

/** What a server may do in place of giving a statement's result. */
export const TDS_FAULTS = {
  reset: (channel) => channel.hangUp(),
  cutShort: (channel, found) => channel.breakOff(replies.result(found)),
  dataMoved: (channel, { columns, rows }) =>
    channel.reply(
      replies.table({ columns, rows: rows.slice(0, rows.length >> 1) }),
      replies.failed([601, 'Could not continue scan with NOLOCK due to data movement.']),
    ),
  denied: (channel) => channel.reply(replies.failed([229, 'The SELECT permission was denied on the object.'])),
};

/**
 * A loopback server with one database and one account. But for `host`, its `settings` may be changed at any time.
 * `tls` has the options of a TLS server, or is 'hangs up'. `loginError` is `[number, message]` for any login.
 */
export async function startTdsServer(t, settings) {
  const channels = new Set();
  const server = {
    host: '127.0.0.1',
    database: 'museum',
    user: 'adlib',
    // Its own, so that a login that was paused in one test is not met in another that gets the same port.
    password: randomUUID(),
    tls: undefined,
    insistsOnTls: false,
    loginError: undefined,
    ...settings,
    tables: new Tables(),
    /** Each login that was tried, and each statement. */
    logins: [],
    requests: [],
    /** Lets `after` statements through, and then fails `count` of them: with one of `TDS_FAULTS`, or by 'silence'. */
    fail(fault, after = 0, count = Infinity) {
      let seen = 0;
      server.nextFault = () => (++seen > after && seen <= after + count ? fault : undefined);
    },
    recover() {
      server.nextFault = undefined;
    },
    /** As a restart does. A new password alone ends no session. */
    hangUp() {
      for (const channel of channels) channel.hangUp();
    },
  };

  const listener = createServer({ noDelay: true }, (socket) => {
    const channel = serve(socket, server);
    channels.add(channel);
    socket.once('close', () => channels.delete(channel));
  });
  await once(listener.listen(0, server.host), 'listening');
  server.port = listener.address().port;
  t.teardown(() => {
    listener.close();
    server.hangUp();
    server.tables.close();
  });
  return server;
}

function serve(socket, server) {
  let login;
  let isLoggedIn = false;
  let isUnanswered = false;
  const channel = new Channel(socket, (type, message) => handlers[type](message));

  function logIn() {
    const errors = errorsOf(login, server);
    isLoggedIn = errors.length === 0;
    const { secure } = channel;
    server.logins.push({ ...login, isLoggedIn, tls: secure?.getProtocol(), serverName: secure?.servername });
    channel.reply(isLoggedIn ? replies.loggedIn(login.database) : replies.failed(...errors));
  }

  const handlers = {
    [MESSAGE.prelogin](message) {
      const isEncrypted = server.tls && wantsTls(message);
      const otherwise = server.insistsOnTls ? ENCRYPTION.required : ENCRYPTION.notSupported;
      channel.reply(replies.prelogin(isEncrypted ? ENCRYPTION.on : otherwise));
      if (!isEncrypted) return;
      // The next PRELOGIN message would begin the handshake.
      if (server.tls === 'hangs up') handlers[MESSAGE.prelogin] = () => socket.end();
      else channel.startTls(server.tls);
    },
    [MESSAGE.login](message) {
      login = readLogin(message);
      if (login.isWindows) channel.reply(replies.ntlmChallenge(CHALLENGE));
      else logIn();
    },
    [MESSAGE.ntlm](message) {
      login = { ...login, ...readResponse(message) };
      logIn();
    },
    // The driver's `set` statements.
    [MESSAGE.batch]: () => channel.reply(replies.finished()),
    [MESSAGE.call](message) {
      if (!isLoggedIn) throw new Error('A statement came before a login');
      const call = readCall(message);
      server.requests.push(call);
      try {
        const found = server.tables.select(call);
        const fault = server.nextFault?.();
        isUnanswered = fault === 'silence';
        if (!fault) channel.reply(replies.result(found));
        else if (!isUnanswered) fault(channel, found);
      } catch (error) {
        if (!(error instanceof StatementError)) throw error;
        channel.reply(replies.failed([error.number, error.message]));
      }
    },
    // The client gives up on its statement, whose reply has to be ended first.
    [MESSAGE.attention]() {
      if (isUnanswered) channel.reply(replies.failed());
      channel.reply(replies.cancelled());
    },
  };
  return channel;
}

function errorsOf({ user, password, database, isWindows }, server) {
  const failed = [18456, `Login failed for user '${user}'.`];
  if (server.loginError) return [server.loginError];
  if (user !== server.user || password !== server.password)
    return [isWindows ? [18452, 'Login failed. The login is from an untrusted domain.'] : failed];
  if (database === server.database) return [];
  return [[4060, `Cannot open database "${database}" requested by the login. The login failed.`], failed];
}
