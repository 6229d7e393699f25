import type { FastifyReply } from 'fastify';
import { nothingHere } from './failures.js';
import { sendFile } from './public-files.js';
import type { ImageRoute } from './router.js';

export async function sendImage({ database, priref, name }: ImageRoute, reply: FastifyReply): Promise<FastifyReply> {
  const file = await database.image(priref, name);
  if (!file) throw nothingHere();
  return sendFile(file, reply);
}
