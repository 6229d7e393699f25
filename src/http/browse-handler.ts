import type { FastifyReply, FastifyRequest } from 'fastify';
import { HTML } from '../pages/html/markup.js';
import { isNotModified, setValidators } from './conditional.js';
import { nothingHere } from './failures.js';
import type { BrowseRoute } from './router.js';

export function sendBrowseList(
  { database, block }: BrowseRoute,
  request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  const readAt = Date.now();
  const list = database.browseList(block);
  if (!list) throw nothingHere();
  setValidators(reply, list, readAt);
  return isNotModified(request, list) ? reply.code(304).send() : reply.type(HTML).send(list.write());
}
