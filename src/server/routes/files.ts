import path from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { parsePlace } from '../../domain/addressing.js';
import { LARGEST_WIDTH, PICTURE_WIDTHS } from '../../domain/images.js';
import { endingOf, isMaster } from '../../publish/pictures/folder.js';
import type { Host } from '../../runtime/host.js';
import type { Images, ListedPicture } from '../../runtime/images.js';
import type { Service } from '../../runtime/service.js';
import { addressesOf } from '../addresses.js';
import {
  ALWAYS_ASK,
  fileValidators,
  isNotModified,
  requirePreconditions,
  sendNotModified,
  setValidators,
  wantedRange,
} from '../conditional.js';
import { nothingHere } from '../failures.js';
import { RECORD_NUMBER } from '../link-matcher.js';

// We check these ourselves. @fastify/static would go by its own tag and date, and a copied file keeps its old date.
const CONDITIONAL_HEADERS = ['if-match', 'if-unmodified-since', 'if-range', 'range'];

/** The records' pictures, and the public files, which answer for every address that no route has. */
export async function fileRoutes(app: FastifyInstance, { host }: { host: Host }): Promise<void> {
  await app.register(fastifyStatic, {
    serve: false,
    index: false,
    cacheControl: false,
    etag: false,
    lastModified: false,
  });

  app.get<{ Params: { collection: string; priref: string; '*': string }; Querystring: { w?: unknown } }>(
    `/images/:collection/:priref${RECORD_NUMBER}/*`,
    { config: { label: 'image', isForPeople: true } },
    async ({ params, query, originalUrl }, reply) => {
      const images = addressesOf(host.service).collection(params.collection)?.images;
      if (!images) return reply.callNotFound();
      // Two pictures' names may differ in letter case alone, which the parameter has lost.
      const depth = params['*'].split('/').length;
      const name = parsePlace(originalUrl).path.split('/').slice(-depth).join('/');
      const width = PICTURE_WIDTHS.find((each) => String(each) === query.w);
      if (query.w !== undefined && width === undefined) throw nothingHere();
      const picture = await images.find(Number(params.priref), name);
      if (!picture) throw nothingHere();
      return width === undefined && !isMaster(picture)
        ? sendPicture(images, picture, reply)
        : sendResized(images, picture, width ?? LARGEST_WIDTH, reply);
    },
  );

  app.setNotFoundHandler(({ method, originalUrl }, reply) => {
    if (method !== 'GET' && method !== 'HEAD')
      return reply.code(405).header('allow', 'GET, HEAD').send('Only GET and HEAD are answered.\n');
    return sendPublicFile(host.service, originalUrl, reply);
  });
}

/** Not through @fastify/static, whose reads would wait in Node's own few threads if the share hung. */
async function sendPicture(images: Images, picture: ListedPicture, reply: FastifyReply): Promise<FastifyReply> {
  const { request } = reply;
  const validators = fileValidators(picture);
  requirePreconditions(request, validators);
  if (isNotModified(request, validators)) return sendNotModified(reply, validators);

  const { size, file, foundAt } = picture;
  const range = wantedRange(reply, validators, size);
  const { start, end } = range ?? { start: 0, end: size - 1 };
  const body = await images.open(picture, start, request.method === 'HEAD' ? start : end + 1);
  if (body === 'withdrawn') throw nothingHere();
  if (range) reply.code(206).header('content-range', `bytes ${start}-${end}/${size}`);
  return setValidators(reply, validators, foundAt)
    .type(`image/${endingOf(file).replace('jpg', 'jpeg')}`)
    .headers({ 'accept-ranges': 'bytes', 'content-length': end + 1 - start })
    .send(body);
}

async function sendResized(
  images: Images,
  picture: ListedPicture,
  width: number,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { request } = reply;
  const validators = fileValidators({ ...picture, signature: `${picture.signature} ${width}` });
  requirePreconditions(request, validators);
  if (isNotModified(request, validators)) return sendNotModified(reply, validators);

  const jpeg = await images.resize(picture, width, reply.visitor);
  if (jpeg === 'withdrawn') throw nothingHere();
  if (jpeg === 'only whole') return reply.header('cache-control', ALWAYS_ASK).redirect(picture.url, 307);
  return setValidators(reply, validators, picture.foundAt).type('image/jpeg').send(jpeg);
}

async function sendPublicFile(service: Service, url: string, reply: FastifyReply): Promise<FastifyReply> {
  const { request } = reply;
  const readAt = Date.now();
  const found = await service.publicFiles.find(addressesOf(service).pathOf(url));
  if (!found) {
    addressesOf(service).requireKnown(url);
    throw nothingHere();
  }
  const validators = fileValidators(found);
  requirePreconditions(request, validators);
  if (isNotModified(request, validators)) return sendNotModified(reply, validators);

  const range = wantedRange(reply, validators, found.size);
  for (const name of CONDITIONAL_HEADERS) delete request.raw.headers[name];
  if (range) request.raw.headers.range = `bytes=${range.start}-${range.end}`;
  return setValidators(reply, validators, readAt).sendFile(path.basename(found.file), path.dirname(found.file));
}
