import fastifyCompress from '@fastify/compress';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { parsePlace } from '../../domain/addressing.js';
import { TOPIC_KINDS } from '../../domain/cards.js';
import type { Version } from '../../domain/languages.js';
import { hasCode, SitemapperError } from '../../platform/errors.js';
import { isBlock } from '../../publish/lists/blocks.js';
import { versionIn } from '../../publish/lists/list-urls.js';
import type { WantedList } from '../../publish/lists/lists.js';
import { listInTurn } from '../../publish/lists/queue.js';
import { frontPage } from '../../publish/pages/front-page.js';
import { HTML } from '../../publish/pages/markup.js';
import type { Collection } from '../../runtime/collection.js';
import type { Host } from '../../runtime/host.js';
import { addressesOf, type Candidate } from '../addresses.js';
import { ALWAYS_ASK, isNotModified, sendNotModified, setValidators } from '../conditional.js';
import { nothingHere } from '../failures.js';
import { RECORD_NUMBER } from '../link-matcher.js';

type Query = Partial<Record<string, string | string[]>>;
/** A list's parameters, from its path and its query. */
type Asked = Partial<Record<string, string>>;

/** The pages for people: the front page, the records' pages, and the lists that link to them. */
export async function pageRoutes(app: FastifyInstance, { host }: { host: Host }): Promise<void> {
  await app.register(fastifyCompress, { encodings: ['br', 'gzip'], globalDecompression: false });
  // The plugin sets Vary only where it compresses, but a 304 needs it too.
  app.addHook('onRequest', (_, reply, done) => {
    reply.header('vary', 'accept-encoding');
    done();
  });

  app.get<{ Querystring: Query }>('/', { config: { label: 'front' } }, ({ query }, reply) => {
    const { settings, site, databases } = host.service;
    return reply.type(HTML).send(frontPage(settings, site, databases, first(query.lang)));
  });

  // Deep links are rewritten to this route. They can name a language or several databases, so it reads the original URL.
  app.get(
    `/details/:collection/:priref${RECORD_NUMBER}`,
    { config: { label: 'record', isForPeople: true } },
    ({ originalUrl }, reply) => {
      const candidates = addressesOf(host.service).recordsAt(parsePlace(originalUrl));
      return candidates.length > 0 ? sendRecord(candidates, reply) : reply.callNotFound();
    },
  );

  const listRoute = (path: string, wantedBy: (asked: Asked) => WantedList | undefined): void =>
    void app.get<{ Params: Asked; Querystring: Query }>(
      `/browse/:collection${path}`,
      { config: { label: 'browse', isForPeople: true } },
      ({ params, query }, reply) => {
        const collection = addressesOf(host.service).collection(params.collection ?? '');
        const wanted = wantedBy({ q: first(query.q), start: first(query.from), ...params });
        if (!collection?.settings.browse || !wanted) return reply.callNotFound();
        return sendList(collection, wanted, versionIn(collection.settings, first(query.lang)), reply);
      },
    );
  listRoute('', ({ q }) => ({ kind: 'root', query: q }));
  listRoute(`/:lower${RECORD_NUMBER}-:upper${RECORD_NUMBER}`, ({ lower, upper }) => {
    const block = { lower: Number(lower), upper: Number(upper) };
    return isBlock(block) ? { kind: 'block', block } : undefined;
  });
  listRoute(`/parts/:priref${RECORD_NUMBER}/:from${RECORD_NUMBER}`, ({ priref, from }) => ({
    kind: 'parts',
    of: Number(priref),
    from: Number(from),
  }));
  for (const kind of TOPIC_KINDS) {
    listRoute(`/${kind}`, ({ start }) => ({ kind: 'directory', of: kind, from: start }));
    for (const page of ['', `/:from${RECORD_NUMBER}`])
      listRoute(`/${kind}/:slug${page}`, ({ slug = '', from = 1 }) => ({
        kind: 'topic',
        topic: { kind, slug },
        from: Number(from),
      }));
  }
}

function first(values: Query[string]): string | undefined {
  return Array.isArray(values) ? values[0] : values;
}

async function sendList(
  collection: Collection,
  wanted: WantedList,
  version: Version,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const readAt = Date.now();
  reply.header('content-language', version.language);
  const list = await listInTurn(reply.visitor, () => collection.list(wanted, version));
  if (!list) throw nothingHere();
  if (isNotModified(reply.request, list)) return sendNotModified(reply, list);
  return setValidators(reply, list, readAt).type(HTML).send(list.body);
}

/** Answers with the first candidate that is public. While one of them cannot be judged, the answer is never 404. */
async function sendRecord(candidates: Candidate[], reply: FastifyReply): Promise<FastifyReply> {
  const readAt = Date.now();
  const fail = (error: unknown): never => {
    reply.header('content-language', candidates[0]?.version.language);
    throw error;
  };
  let refusal: unknown;
  for (const { collection, ...wanted } of candidates) {
    const answer = await collection
      .recordPage(wanted, (validators) => isNotModified(reply.request, validators), reply.visitor)
      .catch((error: unknown) => {
        if (!hasCode(error, 'unavailable')) fail(error);
        refusal = error;
      });
    if (!answer) continue;
    if (answer.kind === 'redirect') return reply.header('cache-control', ALWAYS_ASK).redirect(answer.to, 301);
    if (answer.kind === 'unchanged') return sendNotModified(reply, answer.validators);
    return setValidators(reply, answer.validators, readAt).type(answer.contentType).send(answer.body);
  }
  return fail(refusal ?? new SitemapperError('not-found', 'There is no public record at this address.'));
}
