import { hash, randomUUID, timingSafeEqual } from 'node:crypto';
import basicAuth from '@fastify/basic-auth';
import type { FastifyInstance } from 'fastify';
import { isLocalRequest } from '../clients.js';
import { statusError } from '../failures.js';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

/** Lets only the administrator in, on every route of `app`. Returns the token that the console's forms have to send back. */
export function guard(app: FastifyInstance, password: string | undefined): string {
  const token = randomUUID();

  app.addHook('onRequest', async ({ headers }, reply) => {
    reply.headers(HEADERS);
    // Another site's page can reach a loopback port by pointing its own name at 127.0.0.1, and then sends that name.
    if (password === undefined && !isLocalRequest(headers))
      throw statusError(
        403,
        'Without SITEMAPPER_ADMIN_PASSWORD, the console answers only at localhost and through no proxy.',
      );
  });

  if (password !== undefined) {
    const validate = async (_name: string, given: string): Promise<void> => {
      if (!isSame(given, password)) throw statusError(401, 'The password is wrong.');
    };
    app.register(basicAuth, { validate, authenticate: { realm: 'Sitemapper' } });
    app.after(() => {
      app.addHook('onRequest', app.basicAuth);
    });
  }

  // Another site's page can post here, with the browser's login too, but cannot read the token.
  app.addHook<{ Body?: { token?: unknown } }>('preHandler', async ({ method, body }) => {
    if (method === 'POST' && !(typeof body?.token === 'string' && isSame(body.token, token)))
      throw statusError(
        403,
        'Nothing was done, because this form is not from the running console. Go back and reload the page.',
      );
  });
  return token;
}

function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}
