import { copyFile, cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findPort, localUrl } from './port.js';
import { type ServeOptions, serve, stopSignal } from './serve.js';

/** Serves a temporary copy of the sample collection, which can be edited to see what happens. */
export async function demo(options: Omit<ServeOptions, 'config'>): Promise<void> {
  const port = await findPort(options.host, options.port);
  const stop = stopSignal();
  const folder = await mkdtemp(path.join(tmpdir(), 'sitemapper-demo-'));
  try {
    const config = path.join(folder, 'mapper.xml');
    await cp(new URL('../../sample', import.meta.url), path.join(folder, 'sample'), { recursive: true });
    await copyFile(new URL('../../mapper.example.xml', import.meta.url), config);
    console.log(`Serving a copy of the sample collection from ${folder}. Ctrl+C stops it and removes the copy.`);
    await serve({ ...options, config, port, publicUrl: localUrl(options.host, port), stateDir: undefined }, stop);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
