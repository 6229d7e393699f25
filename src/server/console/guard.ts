import { hash, randomUUID, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { isLocalRequest } from '../clients.js';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

/** Lets only the administrator in, and returns the token that the console's forms have to send back. */
export function guard(app: FastifyInstance, password: string | undefined): string {
  const token = randomUUID();

  app.addHook('onRequest', async ({ headers }, reply) => {
    reply.headers(HEADERS);
    if (password === undefined) {
      // Another site's page can reach a loopback port by pointing its own name at 127.0.0.1, and then sends that name.
      if (isLocalRequest(headers)) return undefined;
      return reply
        .code(403)
        .send('Without SITEMAPPER_ADMIN_PASSWORD, the console answers only at localhost and through no proxy.\n');
    }
    const [, login = ''] = /^Basic (.*)/i.exec(headers.authorization ?? '') ?? [];
    if (
      isSame(
        Buffer.from(login, 'base64')
          .toString()
          .replace(/^[^:]*:/, ''),
        password,
      )
    )
      return undefined;
    return reply
      .code(401)
      .header('www-authenticate', 'Basic realm="Sitemapper", charset="UTF-8"')
      .send('Log in with any name and the password.\n');
  });

  // Another site's page can post here, with the browser's login too, but cannot read the token.
  app.addHook('preHandler', async ({ method, body }, reply) => {
    if (method !== 'POST' || (body instanceof URLSearchParams && isSame(body.get('token') ?? '', token)))
      return undefined;
    return reply
      .code(403)
      .send('Nothing was done, because this form is not from the running console. Go back and reload the page.\n');
  });
  return token;
}

function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}
