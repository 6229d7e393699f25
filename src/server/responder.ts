import type { FastifyReply, FastifyRequest } from 'fastify';
import { engineOf } from '../engines/crawlers.js';
import { rememberLast } from '../platform/caches.js';
import { latestTime } from '../platform/clock.js';
import { SitemapperError } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import { frontPage } from '../publish/pages/front-page.js';
import { HTML } from '../publish/pages/markup.js';
import type { Sitemap } from '../publish/sitemaps/sitemap.js';
import type { Service } from '../runtime/service.js';
import { sendBrowseList } from './browse-handler.js';
import { createClientFinder } from './client-address.js';
import { sendFailure } from './failures.js';
import { sendImage } from './image-handler.js';
import { Outbox } from './outbox.js';
import { requireOwnAddress } from './own-address.js';
import { sendPublicFile } from './public-files.js';
import { sendRecord } from './record-handler.js';
import { createRouter, type Route, type SitemapRoute } from './router.js';
import { sendSitemap } from './sitemap-handler.js';

const ROUTES_FOR_PEOPLE: Route['kind'][] = ['record', 'browse', 'image', 'file'];

/** Answers a GET or HEAD, also where it fails, and tells which kind of route it was. */
export type Responder = (request: FastifyRequest, reply: FastifyReply) => Promise<Route['kind']>;

export function createResponder(service: Service, log: Log): Responder {
  const { settings, site } = service;
  const findRoute = createRouter(service);
  const findEngine = rememberLast(engineOf);
  const sending = { service, outbox: new Outbox() };
  const findClient = createClientFinder(settings.trustedProxies);

  async function sendLoggedSitemap(
    route: SitemapRoute,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<Sitemap | undefined> {
    const startedAt = performance.now();
    const client = findClient(request);
    let sitemap: Sitemap | undefined;
    try {
      sitemap = await sendSitemap(sending, route, request, reply);
    } catch (error) {
      sendFailure(error, reply, { site, log, asText: true });
    }
    const { method, url: path, headers } = request;
    const status = reply.statusCode;
    const urls = sitemap && status === 200 ? sitemap.entries() : 0;
    const milliseconds = performance.now() - startedAt;
    service.requestLog.write({ client, agent: headers['user-agent'] ?? '', method, path, status, urls, milliseconds });
    return sitemap;
  }

  async function send(
    route: Exclude<Route, SitemapRoute>,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    switch (route.kind) {
      case 'record':
        return sendRecord(route, request, reply);
      case 'browse':
        return sendBrowseList(route, request, reply);
      case 'image':
        return sendImage(route, request, reply);
      case 'key':
        return reply.type('text/plain; charset=utf-8').send(route.key);
      case 'robots':
        requireOwnAddress(settings, request);
        return reply.type('text/plain; charset=utf-8').send(service.robots.content());
      case 'front':
        return reply.type(HTML).send(frontPage(settings, site, service.databases));
      case 'health':
        return reply.send('alive\n');
      case 'readiness':
        if (service.databases.every(({ isReady }) => isReady)) return reply.send('ready\n');
        throw new SitemapperError('unavailable', 'Not every database is loaded yet. The log says why.');
      case 'file':
        return sendPublicFile(route.path, service.publicFiles, reply);
    }
  }

  return async (request, reply) => {
    // Notes the time of this visit, so that no later change is dated before it.
    latestTime();
    const route = findRoute(request.url);
    let sitemap: Sitemap | undefined;
    if (route.kind === 'sitemap') sitemap = await sendLoggedSitemap(route, request, reply);
    else {
      const asText = !ROUTES_FOR_PEOPLE.includes(route.kind);
      await send(route, request, reply).catch((error: unknown) => sendFailure(error, reply, { site, log, asText }));
    }
    // Monitors that call themselves bots ask for these all day.
    const isProbe = route.kind === 'health' || route.kind === 'readiness';
    const engine = isProbe ? undefined : findEngine(request.headers['user-agent'] ?? '');
    if (engine) service.visits.count(engine, request.method === 'GET' ? sitemap?.identity : undefined);
    return route.kind;
  };
}
