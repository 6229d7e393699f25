import { statSync } from 'node:fs';
import path from 'node:path';
import type { FastifyReply } from 'fastify';
import { signatureOf, spellAsOnDisk } from '../files/find-file.js';
import { fingerprint } from '../model/fingerprint.js';
import { isNotModified, sendNotModified, setValidators } from './conditional.js';
import { nothingHere } from './failures.js';

// Hidden files, `..`, and what Windows would read as another path or a stream.
const FORBIDDEN = /\/\.(?!well-known\/)|[\\:\0]/;

/** Sends a file from the first folder that has it, in any letter case as IIS does. */
export function sendPublicFile(requested: string, folders: string[], reply: FastifyReply): FastifyReply {
  for (const folder of FORBIDDEN.test(`/${requested}`) ? [] : folders) {
    const file = findIn(folder, requested);
    if (file) return sendFile(file, reply);
  }
  throw nothingHere();
}

/** A copy keeps its original's date, so the time at which the file came here counts too. */
export function sendFile(file: string, reply: FastifyReply): FastifyReply {
  const readAt = Date.now();
  const stats = statSync(file);
  const validators = { etag: fingerprint(signatureOf(stats)), changedAt: Math.max(stats.mtimeMs, stats.ctimeMs) };
  if (isNotModified(reply.request, validators)) return sendNotModified(reply, validators);
  return setValidators(reply, validators, readAt).sendFile(path.basename(file), path.dirname(file), {
    cacheControl: false,
    etag: false,
    lastModified: false,
  });
}

function findIn(folder: string, requested: string): string | undefined {
  try {
    if (!statSync(folder).isDirectory()) return undefined;
    const file = spellAsOnDisk(path.join(folder, requested));
    return statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}
