import { copyFile, cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findPort, localUrl, type ServeOptions, serve, stopSignal } from './serve.js';
import type { Context } from './shared.js';

/** Serves a temporary copy of the sample collection, which can be edited to see what happens. */
export async function demo(context: Context, options: Omit<ServeOptions, 'config'>): Promise<number> {
  const port = await findPort(options.host, options.port);
  const stop = stopSignal(context);
  const folder = await mkdtemp(path.join(tmpdir(), 'sitemapper-demo-'));
  try {
    const config = path.join(folder, 'mapper.xml');
    await cp(new URL('../../sample', import.meta.url), path.join(folder, 'sample'), { recursive: true });
    await copyFile(new URL('../../mapper.example.xml', import.meta.url), config);
    context.console.log(
      `Serving a copy of the sample collection from ${folder}. Ctrl+C stops it and removes the copy.`,
    );
    return await serve(
      context,
      { ...options, config, port, publicUrl: localUrl(options.host, port), stateDir: undefined },
      stop,
    );
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
