import type { FastifyReply, FastifyRequest } from 'fastify';
import { HTML } from '../publish/pages/markup.js';
import { isNotModified, sendNotModified, setValidators } from './conditional.js';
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
  if (isNotModified(request, list)) return sendNotModified(reply, list);
  return setValidators(reply, list, readAt).type(HTML).send(list.write());
}
