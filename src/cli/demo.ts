import { copyFile, cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findPort, localUrl } from './port.js';
import { serve } from './serve.js';

/** Serves a temporary copy of the sample collection, which can be edited to see what happens. */
export async function demo({ host, port: wantedPort }: { host: string; port: number }): Promise<void> {
  const port = await findPort(host, wantedPort);
  const folder = await mkdtemp(path.join(tmpdir(), 'sitemapper-demo-'));
  try {
    const config = path.join(folder, 'mapper.xml');
    await cp(new URL('../../sample', import.meta.url), path.join(folder, 'sample'), { recursive: true });
    await copyFile(new URL('../../mapper.example.xml', import.meta.url), config);
    console.log(`Serving a copy of the sample collection from ${folder}. Ctrl+C stops it and removes the copy.`);
    await serve({ config, host, port, publicUrl: localUrl(host, port) });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
