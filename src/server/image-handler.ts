import path from 'node:path';
import type { FastifyReply, FastifyRequest } from 'fastify';
import parseRange from 'range-parser';
import { fileValidators, isNotModified, sendNotModified, setValidators } from './conditional.js';
import { nothingHere } from './failures.js';
import type { ImageRoute } from './router.js';

const UNSATISFIABLE = -1;

/** Not through @fastify/static, whose reads would wait in Node's own few threads if the share hung. */
export async function sendImage(
  { images, priref, name }: ImageRoute,
  { headers, method }: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const readAt = Date.now();
  const picture = await images.find(priref, name);
  if (!picture) throw nothingHere();
  const validators = fileValidators(picture);
  if (isNotModified(reply.request, validators)) return sendNotModified(reply, validators);

  const { size, file } = picture;
  // Our ETags are weak, so no If-Range can match one (RFC 9110, 13.1.5).
  const ranges = headers.range && !headers['if-range'] ? parseRange(size, headers.range, { combine: true }) : [];
  if (ranges === UNSATISFIABLE) return reply.code(416).header('content-range', `bytes */${size}`).send();
  const range = Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined;
  const { start, end } = range ?? { start: 0, end: size - 1 };
  const body = await images.open(picture, start, method === 'HEAD' ? start : end + 1);
  if (range) reply.code(206).header('content-range', `bytes ${start}-${end}/${size}`);
  return setValidators(reply, validators, readAt)
    .type(`image/${path.extname(file).slice(1).toLowerCase().replace('jpg', 'jpeg')}`)
    .headers({ 'accept-ranges': 'bytes', 'content-length': end + 1 - start })
    .send(body);
}
