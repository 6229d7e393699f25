import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { SitemapperError } from '../model/errors.js';
import type { Log } from '../model/log.js';
import { frontPage } from '../pages/html/front-page.js';
import { HTML } from '../pages/html/markup.js';
import type { Service } from '../service/service.js';
import { publicFolderOf } from '../settings/load.js';
import { sendBrowseList } from './browse-handler.js';
import { drainOnClose } from './drain.js';
import { nothingHere, sendFailure } from './failures.js';
import { sendImage } from './image-handler.js';
import { requireOwnAddress } from './own-address.js';
import { sendPublicFile } from './public-files.js';
import { sendRecord } from './record-handler.js';
import { openRequestLog } from './request-log.js';
import { createRouter, type Route, type SitemapRoute } from './router.js';
import { sendSitemap } from './sitemap-handler.js';

const OUR_PUBLIC_FOLDER = fileURLToPath(new URL('../../public', import.meta.url));
const ROUTES_FOR_PEOPLE: Route['kind'][] = ['record', 'browse', 'image', 'file'];

/** The public routes. Closing the app finishes open requests and then closes the service. */
export async function buildApp(service: Service, log: Log): Promise<FastifyInstance> {
  const { settings, site } = service;
  const folders = [publicFolderOf(settings.folder), OUR_PUBLIC_FOLDER];
  const findRoute = createRouter(service);
  const requestLog = openRequestLog(settings.log, log);
  const fail = (error: unknown, reply: FastifyReply, asText: boolean): FastifyReply =>
    sendFailure(error, reply, { site, log, asText });

  async function sendLoggedSitemap(
    route: SitemapRoute,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const startedAt = performance.now();
    const client = request.ip;
    const urls = await sendSitemap(service, route, request, reply).catch((error: unknown) => {
      fail(error, reply, true);
      return 0;
    });
    const { method, url: path, headers } = request;
    const agent = headers['user-agent'] ?? '';
    requestLog.write({
      client,
      agent,
      method,
      path,
      status: reply.statusCode,
      urls,
      milliseconds: performance.now() - startedAt,
    });
    return reply;
  }

  async function answer(route: Route, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    switch (route.kind) {
      case 'sitemap':
        return sendLoggedSitemap(route, request, reply);
      case 'record':
        return sendRecord(route, request, reply);
      case 'browse':
        return sendBrowseList(route, request, reply);
      case 'image':
        return sendImage(route, reply);
      case 'key':
        return reply.type('text/plain; charset=utf-8').send(route.key);
      case 'robots':
        requireOwnAddress(settings, request);
        return reply.type('text/plain; charset=utf-8').send(service.robots());
      case 'front':
        return reply.type(HTML).send(frontPage(settings, site, service.databases));
      case 'health':
        return reply.send('alive\n');
      case 'readiness':
        if (service.databases.every(({ isReady }) => isReady)) return reply.send('ready\n');
        throw new SitemapperError('unavailable', 'Not every database is loaded yet. The log says why.');
      case 'file':
        return sendPublicFile(route.path, folders, reply);
    }
  }

  const app = Fastify({ forceCloseConnections: true, frameworkErrors: (error, _, reply) => fail(error, reply, false) });
  drainOnClose(app);
  app.addHook('onClose', async () => {
    await Promise.all([requestLog.close(), service.close()]);
  });
  await app.register(fastifyStatic, { serve: false, index: false, dotfiles: 'allow' });

  app.get('*', async (request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    const route = findRoute(request.url);
    return answer(route, request, reply).catch((error: unknown) =>
      fail(error, reply, !ROUTES_FOR_PEOPLE.includes(route.kind)),
    );
  });
  app.setErrorHandler((error, _, reply) => fail(error, reply, false));
  app.setNotFoundHandler(({ method }, reply) =>
    method === 'GET' || method === 'HEAD'
      ? fail(nothingHere(), reply, false)
      : reply.code(405).header('allow', 'GET, HEAD').send('Only GET and HEAD are answered.\n'),
  );
  return app;
}
