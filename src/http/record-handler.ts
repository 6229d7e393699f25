import type { FastifyReply, FastifyRequest } from 'fastify';
import { hasCode, SitemapperError } from '../model/errors.js';
import { isNotModified, setValidators } from './conditional.js';
import type { RecordRoute } from './router.js';

/** Answers with the first candidate that is public. While one of them cannot be judged, the answer is never 404. */
export async function sendRecord(
  { candidates }: RecordRoute,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const readAt = Date.now();
  let refusal: unknown = new SitemapperError('not-found', 'There is no public record at this address.');
  for (const { database, priref } of candidates) {
    const page = await database.recordPage(priref).catch((error: unknown) => {
      if (!hasCode(error, 'unavailable')) throw error;
      refusal = error;
    });
    if (!page) continue;
    if ('redirectTo' in page) return reply.header('cache-control', 'no-cache').redirect(page.redirectTo, 301);
    if (isNotModified(request, page)) return setValidators(reply, page, readAt).code(304).send();
    const { body, contentType } = await page.render();
    return setValidators(reply, page, readAt).type(contentType).send(body);
  }
  throw refusal;
}
