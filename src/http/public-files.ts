import { statSync } from 'node:fs';
import path from 'node:path';
import type { FastifyReply } from 'fastify';
import { spellAsOnDisk } from '../settings/find-file.js';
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

/** No cache may answer without asking: the file may be withdrawn. */
export function sendFile(file: string, reply: FastifyReply): FastifyReply {
  return reply
    .header('cache-control', 'no-cache')
    .sendFile(path.basename(file), path.dirname(file), { cacheControl: false });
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
