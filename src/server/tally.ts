import type { FastifyContextConfig, FastifyInstance, FastifyReply } from 'fastify';
import { latestTime } from '../platform/clock.js';
import type { Sitemap } from '../publish/sitemaps/sitemap.js';
import type { Host } from '../runtime/host.js';
import type { OpenRequests } from '../runtime/open-requests.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route's name in the metrics. Without one, that is its URL pattern. */
    label?: string;
    /** Its failures are shown as a page, and not as a line of text. */
    isForPeople?: boolean;
    /** Not counted as a crawler's visit, because monitors that call themselves bots ask for it all day. */
    isProbe?: boolean;
  }
  interface FastifyReply {
    /** By `performance.now()`. */
    startedAt: number;
    /** The count of open requests that it is in until it is answered, which keeps its service from being closed. */
    openIn: OpenRequests | undefined;
    /** The sitemap that the client has after this answer. */
    sitemap: Sitemap | undefined;
    /** How many URLs it has, for the request log. Only the sitemap routes set it. */
    loggedUrls: number | undefined;
    /** It was refused so that others could be served. */
    wasShed: boolean;
    /** Counts and logs the answer. `send` does that, so only an answer that goes past Fastify has to. */
    tally(): void;
  }
}

export type OnAnswer = (route: string, status: number, seconds: number) => void;

const PUBLIC_FILE = { label: 'file', isForPeople: true };

/** Tells the metrics, the counts of crawler visits and the request log of each answer. */
export function tallyAnswers(app: FastifyInstance, host: Host, onAnswer?: OnAnswer): void {
  app
    .decorateReply('startedAt', 0)
    .decorateReply('openIn', undefined)
    .decorateReply('sitemap', undefined)
    .decorateReply('loggedUrls', undefined)
    .decorateReply('wasShed', false);
  app.decorateReply('tally', function (this: FastifyReply): void {
    this.openIn?.end();
    this.openIn = undefined;
    const { request, statusCode: status, sitemap, loggedUrls: urls, wasShed } = this;
    const { method } = request;
    const { label, url, isProbe } = configOf(this);
    const { visits, requestLog } = host.service;
    const milliseconds = performance.now() - this.startedAt;
    const { address: client, agent, claim, lane } = this.visitor;

    onAnswer?.(label ?? String(url), status, milliseconds / 1000);
    const isRead = method === 'GET';
    const isPage = isRead && label === 'record' && (status === 200 || status === 304);
    if (!isProbe && (claim.engine || isPage || wasShed))
      visits.count(claim, {
        isConfirmed: lane === 'confirmed',
        isPage,
        wasShed,
        set: isRead ? sitemap?.identity : undefined,
      });
    if (urls === undefined) return;
    requestLog.write({ client, agent, method, path: request.originalUrl, status, urls, milliseconds });
  });

  app.addHook('onRequest', (_, reply, done) => {
    // Notes the time of this visit, so that no later change is dated before it.
    latestTime();
    reply.startedAt = performance.now();
    reply.openIn = host.requests.begin();
    done();
  });

  // Not onResponse, which never comes for a client that has given up waiting.
  app.addHook('onSend', (_, reply, __, done) => {
    reply.tally();
    done();
  });
}

/** What no route answers is looked for among the public files. */
export function configOf({ request }: FastifyReply): FastifyContextConfig & { url?: string } {
  return request.is404 ? PUBLIC_FILE : request.routeOptions.config;
}
