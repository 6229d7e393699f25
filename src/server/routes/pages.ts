import type { FastifyInstance, FastifyReply } from 'fastify';
import { parsePlace } from '../../domain/addressing.js';
import { hasCode, SitemapperError } from '../../platform/errors.js';
import { isBlock } from '../../publish/pages/browse.js';
import { HTML } from '../../publish/pages/markup.js';
import type { Host } from '../../runtime/host.js';
import { addressesOf, type Candidate } from '../addresses.js';
import { ALWAYS_ASK, isNotModified, sendNotModified, setValidators } from '../conditional.js';
import { nothingHere } from '../failures.js';
import { RECORD_NUMBER } from '../link-matcher.js';

/** The records' pages, and the lists that link to them. */
export async function pageRoutes(app: FastifyInstance, { host }: { host: Host }): Promise<void> {
  // Deep links are rewritten to this route. They can name a language or several databases, so it reads the original URL.
  app.get(
    `/details/:collection/:priref${RECORD_NUMBER}`,
    { config: { label: 'record', isForPeople: true } },
    ({ originalUrl }, reply) => {
      const candidates = addressesOf(host.service).recordsAt(parsePlace(originalUrl));
      return candidates.length > 0 ? sendRecord(candidates, reply) : reply.callNotFound();
    },
  );

  for (const url of ['/browse/:collection', `/browse/:collection/:lower${RECORD_NUMBER}-:upper${RECORD_NUMBER}`]) {
    app.get<{ Params: { collection: string; lower?: string; upper?: string } }>(
      url,
      { config: { label: 'browse', isForPeople: true } },
      (request, reply) => {
        const { lower, upper } = request.params;
        const collection = addressesOf(host.service).collection(request.params.collection);
        const block = lower === undefined ? undefined : { lower: Number(lower), upper: Number(upper) };
        if (!collection?.settings.browse || (block && !isBlock(block))) return reply.callNotFound();

        const readAt = Date.now();
        const list = collection.browseList(block);
        if (!list) throw nothingHere();
        if (isNotModified(request, list)) return sendNotModified(reply, list);
        return setValidators(reply, list, readAt).type(HTML).send(list.write());
      },
    );
  }
}

/** Answers with the first candidate that is public. While one of them cannot be judged, the answer is never 404. */
async function sendRecord(candidates: Candidate[], reply: FastifyReply): Promise<FastifyReply> {
  const readAt = Date.now();
  let refusal: unknown = new SitemapperError('not-found', 'There is no public record at this address.');
  for (const { collection, ...wanted } of candidates) {
    const answer = await collection
      .recordPage(wanted, (validators) => isNotModified(reply.request, validators))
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
