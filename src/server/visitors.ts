import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { Confirmations, type Dns, isPublicAddress, networkOf } from '../engines/confirmations.js';
import { type Claim, claimOf, isConfirmable } from '../engines/crawlers.js';
import { rememberLast } from '../platform/caches.js';
import type { Asker, Lane } from '../platform/fair-queue.js';
import type { Host } from '../runtime/host.js';
import { createClientFinder } from './clients.js';

declare module 'fastify' {
  interface FastifyReply {
    visitor: Visitor;
  }
}

/** Who sent a request. Most requests wait for nothing, so what only a queue needs is worked out when it asks. */
class Visitor implements Asker {
  private leaving?: AbortController;
  private key?: string;

  constructor(
    readonly address: string,
    readonly agent: string,
    readonly claim: Claim,
    readonly lane: Lane,
    private readonly response: ServerResponse,
  ) {}

  get client(): string {
    this.key ??= clientOf(this.address, this.agent);
    return this.key;
  }

  get signal(): AbortSignal {
    if (!this.leaving) {
      const leaving = new AbortController();
      if (this.response.closed) leaving.abort();
      else this.response.once('close', () => this.response.writableEnded || leaving.abort());
      this.leaving = leaving;
    }
    return this.leaving.signal;
  }
}

/** Gives each reply its `visitor`. The confirmed crawler addresses outlast an edit to the settings. */
export function recogniseVisitors(app: FastifyInstance, host: Host, dns: Dns): void {
  const confirmations = new Confirmations(dns);
  const clientFinderFor = rememberLast(createClientFinder);
  const lastClaimOf = rememberLast(claimOf);

  function laneOf({ kind, engine }: Claim, address: string): Lane {
    if (kind !== 'search engine') return kind;
    return isConfirmable(engine) && confirmations.engineAt(address) === engine ? 'confirmed' : 'claimed';
  }

  app.decorateReply('visitor');
  // The address is read here and not later, because a closed connection no longer has one.
  app.addHook('onRequest', ({ raw, headers }, reply, done) => {
    const address = clientFinderFor(host.service.settings.trustedProxies)(raw);
    const agent = headers['user-agent'] ?? '';
    const claim = lastClaimOf(agent);
    reply.visitor = new Visitor(address, agent, claim, laneOf(claim, address), reply.raw);
    done();
  });
}

function clientOf(address: string, agent: string): string {
  // A private address may be a proxy that TrustProxy does not name, so its clients are told apart by their agent.
  return isPublicAddress(address) ? networkOf(address) : `${address} ${agent}`;
}
