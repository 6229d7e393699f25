import path from 'node:path';
import type { FastifyReply } from 'fastify';
import type { PublicFiles } from '../runtime/public-files.js';
import { fileValidators, isNotModified, sendNotModified, setValidators } from './conditional.js';
import { nothingHere } from './failures.js';

export async function sendPublicFile(
  requested: string,
  files: PublicFiles,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const readAt = Date.now();
  const found = await files.find(requested);
  if (!found) throw nothingHere();
  const validators = fileValidators(found);
  if (isNotModified(reply.request, validators)) return sendNotModified(reply, validators);
  return setValidators(reply, validators, readAt).sendFile(path.basename(found.file), path.dirname(found.file), {
    cacheControl: false,
    etag: false,
    lastModified: false,
  });
}
