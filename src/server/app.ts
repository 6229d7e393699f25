import fastifyStatic from '@fastify/static';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import type { Log } from '../platform/log.js';
import type { Service } from '../runtime/service.js';
import { drainOnClose } from './drain.js';
import { nothingHere, sendFailure } from './failures.js';
import { createResponder } from './responder.js';

// For a client to send its request, and for a connection on which nothing moves.
const REQUEST_MS = 10_000;
const SILENCE_MS = 120_000;

export type OnAnswer = (route: string, status: number, seconds: number) => void;

/** The public listener, for whichever service the host has at the moment. Closing it finishes open requests. */
export async function buildApp(host: { service: Service }, log: Log, onAnswer?: OnAnswer): Promise<FastifyInstance> {
  let { service } = host;
  let respond = createResponder(service, log);
  const fail = (error: unknown, reply: FastifyReply): FastifyReply =>
    sendFailure(error, reply, { site: host.service.site, log, asText: false });

  const app = Fastify({
    forceCloseConnections: true,
    requestTimeout: REQUEST_MS,
    connectionTimeout: SILENCE_MS,
    http: { connectionsCheckingInterval: 1000, headersTimeout: REQUEST_MS },
    frameworkErrors: (error, _, reply) => fail(error, reply),
  });
  drainOnClose(app);
  await app.register(fastifyStatic, { serve: false, index: false, dotfiles: 'allow' });

  // Not async: awaiting a reply, as Fastify then does, costs a good part of a 304.
  app.get('*', (request, reply) => {
    if (service !== host.service) [service, respond] = [host.service, createResponder(host.service, log)];
    const startedAt = performance.now();
    respond(request, reply.header('x-content-type-options', 'nosniff')).then(
      (route) => onAnswer?.(route, reply.statusCode, (performance.now() - startedAt) / 1000),
      (error: unknown) => fail(error, reply),
    );
  });
  app.setErrorHandler((error, _, reply) => fail(error, reply));
  app.setNotFoundHandler(({ method }, reply) =>
    method === 'GET' || method === 'HEAD'
      ? fail(nothingHere(), reply)
      : reply.code(405).header('allow', 'GET, HEAD').send('Only GET and HEAD are answered.\n'),
  );
  return app;
}
