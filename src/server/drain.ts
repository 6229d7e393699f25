import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { waitAtMost } from '../platform/timers.js';

const GRACE_MS = 25_000;

/** Makes closing wait for open responses. Node alone cuts one off that is complete but not yet read by a slow client. */
export function drainOnClose(app: FastifyInstance): void {
  const open = new Set<ServerResponse>();
  function forget(this: ServerResponse): void {
    open.delete(this);
  }
  app.server.on('request', (_, response) => {
    if (!response.writableFinished) open.add(response.on('close', forget));
  });
  app.addHook('preClose', async () => {
    await waitAtMost(
      GRACE_MS,
      Promise.all([...open].map((response) => new Promise((resolve) => response.once('close', resolve)))),
    );
  });
}
