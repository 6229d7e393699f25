import { once } from 'node:events';
import { createServer } from 'node:http';

// Requests for a stand-in must not leave this machine.
for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) delete process.env[name];

const MAINTENANCE = '<!doctype html><html><body><h1>Please log in</h1><br></body></html>';

/** What any server may do in place of answering. */
export const HTTP_FAULTS = {
  unavailable: (response) => response.writeHead(503).end(),
  crash: (response) => response.writeHead(500).end(MAINTENANCE),
  webPage: (response) => response.end(MAINTENANCE),
  emptyBody: (response) => response.end(),
  reset: (response) => response.destroy(),
  cutShort: (response, body) => response.end(body.slice(0, body.length / 2)),
};

export async function listen(t, server) {
  // On a busy machine it could close an idle connection just as a request is sent, and the tests allow no retry.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return server.address().port;
}

/**
 * A loopback server around `answer(query)`. Its `intercept(response, body, request)` may be set, and returns true
 * where it has answered in its place.
 */
export async function startStandIn(t, answer, makeServer = createServer) {
  const standIn = { requests: [], intercept: undefined };
  const server = makeServer((request, response) => {
    const query = Object.fromEntries(new URL(request.url, 'http://stand-in').searchParams);
    standIn.requests.push(query);
    const body = answer(query);
    if (!standIn.intercept?.(response, body, request)) response.setHeader('content-type', 'text/xml').end(body);
  });
  standIn.port = await listen(t, server);

  /** Lets `after` requests through, and then fails `count` of them. */
  standIn.fail = (fault, after = 0, count = Infinity) => {
    let seen = 0;
    standIn.intercept = (response, body) => {
      const isFailing = ++seen > after && seen <= after + count;
      if (isFailing) fault(response, body);
      return isFailing;
    };
  };
  standIn.recover = () => {
    standIn.intercept = undefined;
  };
  return standIn;
}
