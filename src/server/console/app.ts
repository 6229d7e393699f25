import { fileURLToPath } from 'node:url';
import formBody from '@fastify/formbody';
import fastifyStatic from '@fastify/static';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { waitAtMost } from '../../platform/timers.js';
import { HTML } from '../../publish/pages/markup.js';
import type { Command } from '../../refresh/loop.js';
import type { Collection } from '../../runtime/collection.js';
import type { Host } from '../../runtime/host.js';
import { OUR_PUBLIC_FOLDER } from '../../runtime/public-files.js';
import { endLoginPauses } from '../../sources/login-guard.js';
import { statusError } from '../failures.js';
import { guard } from './guard.js';
import type { Metrics } from './metrics.js';
import { consolePage } from './page.js';

const ASSETS = fileURLToPath(new URL('./assets', import.meta.url));
// A quick refresh is waited for, so that the next page shows what came of it.
const REFRESH_PATIENCE_MS = 3000;

/** The console and /metrics. Its links are relative, so it also works through a tunnel or under a path. */
export function buildConsole(host: Host, metrics: Metrics, password: string | undefined): FastifyInstance {
  const app = Fastify({ forceCloseConnections: true, bodyLimit: 4096 });
  const token = guard(app, password);
  // Only the administrator gets past the guard, and may read any message.
  app.setErrorHandler<FastifyError>(({ statusCode = 500, message }, _, reply) =>
    reply.code(statusCode).send(statusCode === 401 ? 'Log in with any name and the password.\n' : `${message}\n`),
  );
  app.register(formBody);
  app.register(viewRoutes, { host, metrics, token });
  app.register(commandRoutes, { host });
  return app;
}

async function viewRoutes(
  app: FastifyInstance,
  { host, metrics, token }: { host: Host; metrics: Metrics; token: string },
): Promise<void> {
  app.get('/', ({ url }, reply) => {
    const question = new URL(url, 'http://localhost').searchParams;
    return reply.type(HTML).send(consolePage(host, { token, question }));
  });
  app.get('/metrics', async (_, reply) => reply.type(metrics.contentType).send(await metrics.read()));

  await app.register(fastifyStatic, {
    root: ASSETS,
    wildcard: false,
    index: false,
    cacheControl: false,
    acceptRanges: false,
  });
  app.get('/sitemapper.css', (_, reply) => reply.sendFile('sitemapper.css', OUR_PUBLIC_FOLDER));
}

async function commandRoutes(app: FastifyInstance, { host }: { host: Host }): Promise<void> {
  type Form = { Body: { database?: string; doubt?: string } };

  app.post<Form>('/refresh', ({ body }, reply) => {
    endLoginPauses();
    return run('refresh', collectionNamed(body.database), reply);
  });

  app.post<Form>('/accept', ({ body }, reply) => {
    const collection = collectionNamed(body.database);
    const hold = collection.status().catalogue?.hold;
    if (!hold || hold.id !== body.doubt) throw outOfDate();
    return run({ accept: hold.id }, collection, reply);
  });

  function collectionNamed(name: string | undefined): Collection {
    const collection = host.service.databases.find(({ settings }) => settings.name === name);
    if (!collection) throw outOfDate();
    return collection;
  }

  async function run(command: Command, collection: Collection, reply: FastifyReply): Promise<FastifyReply> {
    const card = `database-${host.service.databases.indexOf(collection)}`;
    await waitAtMost(REFRESH_PATIENCE_MS, collection.refreshing.ask(command));
    return reply.redirect(`./#${card}`, 303);
  }
}

function outOfDate(): Error {
  return statusError(
    409,
    'Nothing was done, because things have changed since that page was made. Go back and reload it.',
  );
}
