import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../platform/errors.js';
import { isDamage, removeOrphanedJournal, setAside } from './damage.js';
import { tryLock } from './lock.js';
import { Sqlite } from './sqlite.js';
import { CatalogueWriter } from './writer.js';

/**
 * Runs `work` on the catalogue, which is created if need be. A damaged one is set aside, and `work` gets a new one.
 * Undefined while another refresh is at work on it.
 */
export async function withWriter<T>(
  file: string,
  now: () => number,
  work: (writer: CatalogueWriter) => Promise<T>,
  onDamage: (reason: string, keptAs: string) => void,
): Promise<T | undefined> {
  async function attempt(): Promise<T> {
    removeOrphanedJournal(file);
    const db = new Sqlite(file);
    try {
      const writer = new CatalogueWriter(db, now);
      return await work(writer).finally(() => writer.abandon());
    } finally {
      db.close();
    }
  }
  mkdirSync(path.dirname(file), { recursive: true });
  const unlock = tryLock(file);
  if (!unlock) return undefined;
  try {
    return await attempt();
  } catch (error) {
    if (!isDamage(error)) throw error;
    onDamage(messageOf(error), setAside(file));
    return await attempt();
  } finally {
    unlock();
  }
}
