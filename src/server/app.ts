import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import { systemDns } from '../engines/confirmations.js';
import type { Log } from '../platform/log.js';
import { waitAtMost } from '../platform/timers.js';
import type { Host } from '../runtime/host.js';
import { addressesOf } from './addresses.js';
import { sendFailure } from './failures.js';
import { fileRoutes } from './routes/files.js';
import { pageRoutes } from './routes/pages.js';
import { siteRoutes } from './routes/site.js';
import { sitemapRoutes } from './routes/sitemaps.js';
import { configOf, type OnAnswer, tallyAnswers } from './tally.js';
import { recogniseVisitors } from './visitors.js';

// For a client to send its request, for a connection on which nothing moves, and for open answers when we stop.
const REQUEST_MS = 10_000;
const SILENCE_MS = 120_000;
const GRACE_MS = 25_000;
// Crawlers that ignore Retry-After ask again at once. Refused with no pause, they keep the event loop so busy that a
// search engine's new connection waits for seconds: Node accepts one in each turn of the loop.
const SHED_PAUSE_MS = 250;
// Node's own limit on a request's headers. With a lower one, a long name would get 414 instead of 404.
const LONGEST_PARAMETER = 16 * 1024;

/**
 * The public listener. Closing it finishes open requests.
 * Routes ask the host for its service with each request, so an edit to the settings registers nothing anew.
 */
export async function buildApp(host: Host, log: Log, onAnswer?: OnAnswer, dns = systemDns()): Promise<FastifyInstance> {
  const fail = (error: unknown, reply: FastifyReply, asPage = false): FastifyReply =>
    sendFailure(error, reply, { site: host.service.site, log, asPage });

  const app: FastifyInstance = Fastify({
    rewriteUrl: ({ url = '/' }) => addressesOf(host.service).rewrite(url, app),
    routerOptions: { compile: true, maxParamLength: LONGEST_PARAMETER },
    forceCloseConnections: true,
    requestTimeout: REQUEST_MS,
    connectionTimeout: SILENCE_MS,
    http: { connectionsCheckingInterval: 1000, headersTimeout: REQUEST_MS },
    frameworkErrors: (error, _, reply) => fail(error, reply, true),
  });
  drainOnClose(app);
  recogniseVisitors(app, host, dns);
  tallyAnswers(app, host, onAnswer);
  app.addHook('onSend', (_, reply, __, done) => {
    reply.header('x-content-type-options', 'nosniff');
    if (reply.wasShed) setTimeout(done, SHED_PAUSE_MS);
    else done();
  });
  app.setErrorHandler((error, _, reply) => fail(error, reply, configOf(reply).isForPeople));

  for (const routes of [sitemapRoutes, pageRoutes, siteRoutes]) await app.register(routes, { host });
  // Not in a scope of its own, because it answers for the other routes too, when they have nothing at an address.
  await fileRoutes(app, { host });
  return app;
}

/** Makes closing wait for open responses. Node alone cuts one off that is complete but not yet read by a slow client. */
function drainOnClose(app: FastifyInstance): void {
  // The latest response of each connection. A set of all open responses would delay their garbage collection.
  const latest = new Map<Socket, ServerResponse>();
  app.server.on('connection', (socket) => socket.once('close', () => latest.delete(socket)));
  app.server.on('request', ({ socket }, response) => latest.set(socket, response));
  app.addHook('preClose', async () => {
    const open = [...latest.values()].filter((response) => !response.writableFinished);
    await waitAtMost(
      GRACE_MS,
      Promise.all(open.map((response) => new Promise((resolve) => response.once('close', resolve)))),
    );
  });
}
