import { readFile } from 'node:fs/promises';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { waitAtMost } from '../../platform/timers.js';
import { HTML } from '../../publish/pages/markup.js';
import type { Command } from '../../refresh/loop.js';
import type { Collection } from '../../runtime/collection.js';
import type { Host } from '../../runtime/host.js';
import { guard } from './guard.js';
import type { Metrics } from './metrics.js';
import { holdOf } from './page/database.js';
import { consolePage } from './page/page.js';

const ASSETS: [name: string, file: string, type: string][] = [
  ['sitemapper.css', '../../public/sitemapper.css', 'text/css'],
  ['console.css', './assets/console.css', 'text/css'],
  ['console.js', './assets/console.js', 'text/javascript'],
];
// A quick refresh is waited for, so that the next page shows what came of it.
const REFRESH_PATIENCE_MS = 3000;

/** The console and /metrics. Its links are relative, so it also works through a tunnel or under a path. */
export function buildConsole(host: Host, metrics: Metrics, password: string | undefined): FastifyInstance {
  const app = Fastify({ forceCloseConnections: true, bodyLimit: 4096 });
  app.addContentTypeParser('application/x-www-form-urlencoded', { parseAs: 'string' }, (_, body, done) =>
    done(null, new URLSearchParams(String(body))),
  );
  const token = guard(app, password);

  /** `commandFor` gives undefined for a form that is out of date. */
  function command(commandFor: (database: Collection, form: URLSearchParams) => Command | undefined) {
    return async ({ body }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> => {
      const form = body as URLSearchParams;
      const at = host.service.databases.findIndex(({ settings }) => settings.name === form.get('database'));
      const database = host.service.databases[at];
      const wanted = database && commandFor(database, form);
      if (!database || !wanted)
        return reply
          .code(409)
          .send('Nothing was done, because things have changed since that page was made. Go back and reload it.\n');
      await waitAtMost(REFRESH_PATIENCE_MS, database.refreshing.ask(wanted));
      return reply.redirect(`./#database-${at}`, 303);
    };
  }

  app.get('/', async ({ url }, reply) => {
    const question = new URL(url, 'http://localhost').searchParams;
    return reply.type(HTML).send(consolePage(host, { token, question }));
  });
  app.post(
    '/refresh',
    command(() => 'refresh'),
  );
  app.post(
    '/accept',
    command((database, form) => {
      const id = holdOf(database)?.id;
      return form.get('doubt') === id ? { accept: id } : undefined;
    }),
  );
  app.get('/metrics', async (_, reply) =>
    reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  );
  for (const [name, file, type] of ASSETS)
    app.get(`/${name}`, async (_, reply) =>
      reply.type(`${type}; charset=utf-8`).send(await readFile(new URL(file, import.meta.url))),
    );
  return app;
}
