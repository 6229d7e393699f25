import type { FastifyReply, FastifyRequest } from 'fastify';
import { hasCode, SitemapperError } from '../platform/errors.js';
import { ALWAYS_ASK, isNotModified, sendNotModified, setValidators } from './conditional.js';
import type { RecordRoute } from './router.js';

/** Answers with the first candidate that is public. While one of them cannot be judged, the answer is never 404. */
export async function sendRecord(
  { candidates }: RecordRoute,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const readAt = Date.now();
  let refusal: unknown = new SitemapperError('not-found', 'There is no public record at this address.');
  for (const { database, ...wanted } of candidates) {
    const answer = await database
      .recordPage(wanted, (validators) => isNotModified(request, validators))
      .catch((error: unknown) => {
        if (!hasCode(error, 'unavailable')) throw error;
        refusal = error;
      });
    if (!answer) continue;
    if (answer.kind === 'redirect') return reply.header('cache-control', ALWAYS_ASK).redirect(answer.to, 301);
    if (answer.kind === 'unchanged') return sendNotModified(reply, answer.validators);
    return setValidators(reply, answer.validators, readAt).type(answer.contentType).send(answer.body);
  }
  throw refusal;
}
