import { createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { WEB_RULE } from '../support/collection.js';
import { startOai } from '../support/oai-stand-in.js';
import { follow } from '../support/source-suite.js';
import { HTTP_FAULTS, listen, startStandIn } from '../support/stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';

/** A WebAPI that answers only the requests that `isLetIn` accepts. */
async function behind(t, attributes, isLetIn) {
  const followed = await follow(t, startWebApi, { attributes });
  followed.standIn.intercept = (response, _, request) =>
    !isLetIn(request, response) && Boolean(response.writeHead(401).end());
  return followed;
}

t.test('Basic and a token header log in', async (t) => {
  const basic = await behind(
    t,
    'user="me" password="pä:ss"',
    ({ headers }) => headers.authorization === 'Basic bWU6cMOkOnNz',
  );
  await basic.after(0);
  basic.isEqual(t);
  const token = await behind(t, 'token="s3cret"', ({ headers }) => headers.token === 's3cret');
  await token.after(0);
  token.isEqual(t);
  t.notMatch(token.catalogue.storedBytes(), 's3cret');
});

t.test('a refused login is reported with the cure, and no secret is, even if the server repeats it', async (t) => {
  const { standIn, after } = await follow(t, startWebApi, { attributes: 'token="s3cret" tokenHeader="X-Key"' });
  standIn.fail((response) => response.writeHead(403).end());
  t.match((await after(0)).problems, [/HTTP 403\. Check the login/]);
  standIn.intercept = (response, _, { headers }) =>
    response.end(`<adlibXML><diagnostic><error>Bad key ${headers['x-key']}</error></diagnostic></adlibXML>`);
  t.match((await after(0)).problems, [/Bad key \*\*\*\./]);
});

t.test('no kind of login is sent again once it is refused, by whatever asks next', async (t) => {
  const tokenServer = await startStandIn(t, () => '');
  tokenServer.fail((response) => response.writeHead(400).end('{"error":"invalid_client"}'));
  for (const start of [startWebApi, startOai]) {
    for (const attributes of [
      'user="ann" password="old"',
      'user="D\\ann" password="old"',
      'token="old"',
      `tokenUrl="http://127.0.0.1:${tokenServer.port}/" clientId="a" clientSecret="old"`,
    ]) {
      const { catalogue, standIn, after } = await follow(t, start, { attributes });
      standIn.fail((response) => response.writeHead(401).end());
      const { problems } = await after(0);
      t.match(problems, [/HTTP 40[01].*Check .*<Source>.*paused until it is changed/], attributes);
      const sent = () => standIn.requests.length + tokenServer.requests.length;
      const before = sent();
      t.strictSame([(await catalogue.refresh()).problems, sent()], [problems, before]);
    }
  }
});

t.test('OAuth2 gets one token, and another when that is withdrawn', async (t) => {
  const forms = [];
  const port = await listen(
    t,
    createServer(async (request, response) => {
      forms.push(await text(request));
      response.end(JSON.stringify({ access_token: `token${forms.length}`, expires_in: 3600 }));
    }),
  );
  let valid = 'Bearer token1';
  const attributes = `tokenUrl="http://127.0.0.1:${port}/token" clientId="me" clientSecret="a&amp;b" scope="read"`;
  const { collection, after, isEqual } = await behind(t, attributes, ({ headers }) => headers.authorization === valid);
  await after(0);
  t.strictSame(forms, ['grant_type=client_credentials&client_id=me&client_secret=a%26b&scope=read']);
  valid = 'Bearer token2';
  collection.delete(1);
  await after(60);
  isEqual(t);
  t.equal(forms.length, 2);
});

t.test('NTLM logs a connection in with a version 2 response', async (t) => {
  // The MD4 hash of "Password" in UTF-16, which Node no longer computes.
  const passwordHash = Buffer.from('a4f49c406510bdcab6824ee7c30fd852', 'hex');
  const hmac = (key, ...parts) => createHmac('md5', key).update(Buffer.concat(parts)).digest();
  const challenge = Buffer.alloc(52);
  challenge.write('NTLMSSP\0\x02');
  challenge.writeUInt32LE(0x0088_8201, 20);
  challenge.write('8 random', 24);
  challenge.write('\x04\0\x04\0\x30', 40);
  let logins = 0;

  function isLetIn({ headers, socket }, response) {
    const message = Buffer.from(headers.authorization?.slice('NTLM '.length) ?? '', 'base64');
    const part = (at) =>
      message.subarray(message.readUInt32LE(at + 4), message.readUInt32LE(at + 4) + message.readUInt16LE(at));
    if (message[8] === 3 && socket.isChallenged) {
      const key = hmac(passwordHash, Buffer.from('USERDOMAIN', 'utf16le'));
      socket.isLoggedIn = part(20)
        .subarray(0, 16)
        .equals(hmac(key, challenge.subarray(24, 32), part(20).subarray(16)));
      logins++;
    }
    socket.isChallenged = message[8] === 1;
    response.setHeader(
      'www-authenticate',
      socket.isChallenged ? `NTLM ${challenge.toString('base64')}` : ['Negotiate', 'NTLM'],
    );
    return socket.isLoggedIn;
  }

  const right = await behind(t, 'user="DOMAIN\\User" password="Password"', isLetIn);
  await right.after(0);
  right.isEqual(t);
  t.equal(logins, 1);
  const wrong = await behind(t, 'user="DOMAIN\\User" password="Other"', isLetIn);
  t.match((await wrong.after(0)).problems, [/HTTP 401/]);
});

t.test('a passing fault is tried again, and gzip is unpacked', async (t) => {
  const { standIn, after, isEqual } = await follow(t, startWebApi, { attributes: 'retries="2"' });
  const faults = [HTTP_FAULTS.reset, HTTP_FAULTS.unavailable];
  standIn.intercept = (response, body) =>
    faults.shift()?.(response) ?? response.setHeader('content-encoding', 'gzip').end(gzipSync(body));
  await after(0);
  isEqual(t);
});

t.test('a long Retry-After holds back the next refreshes too', async (t) => {
  const { standIn, after } = await follow(t, startWebApi, { attributes: '' });
  standIn.fail((response) =>
    response.writeHead(429, { 'retry-after': new Date(Date.now() + 600_000).toUTCString() }).end(),
  );
  t.match((await after(0)).problems, [/HTTP 429/]);
  t.match((await after(60)).problems, [/Retry-After/]);
  t.equal(standIn.requests.length, 1);
});

t.test('a source that hangs, stops halfway or drips is given up on, and the catalogue stays', async (t) => {
  const { catalogue, standIn, after, isEqual } = await follow(t, startWebApi);
  await after(0);
  // Only now, because a busy machine may take longer over a good answer.
  catalogue.connect(standIn.source('timeout="1" retries="0"') + WEB_RULE);
  function drip(response) {
    const dripping = setInterval(() => response.write(' '), 50);
    response.once('close', () => clearInterval(dripping));
  }
  for (const fault of [() => {}, (response) => response.write('<adlibXML>'), drip]) {
    standIn.fail(fault);
    t.match((await catalogue.refresh({ full: true })).problems, [/did not answer within 1 s/]);
    isEqual(t);
  }
});

t.test('a redirect is reported without its query, and is not followed', async (t) => {
  const { standIn, after } = await follow(t, startWebApi);
  standIn.fail((response) => response.writeHead(302, { location: '/login?session=abc' }).end());
  t.match((await after(0)).problems, [/redirects to \/login\. If/]);
  t.equal(standIn.requests.length, 1);
});

t.test('no login follows a redirect to another host', async (t) => {
  const elsewhere = await startStandIn(t, () => '');
  const redirect = (response) => response.writeHead(307, { location: `http://127.0.0.1:${elsewhere.port}/` }).end();
  const tokenServer = await startStandIn(t, () => '');
  tokenServer.fail(redirect);
  for (const login of [
    'user="ann" password="p"',
    'user="D\\ann" password="p"',
    'token="t"',
    `tokenUrl="http://127.0.0.1:${tokenServer.port}/" clientId="a" clientSecret="s"`,
  ]) {
    const { standIn, after } = await follow(t, startWebApi, { attributes: `${login} retries="0"` });
    standIn.fail(redirect);
    t.equal((await after(0)).problems.length, 1, login);
  }
  t.strictSame([tokenServer.requests.length, elsewhere.requests.length], [1, 0]);
});
