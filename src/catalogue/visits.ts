import path from 'node:path';
import { SECONDS_A_DAY } from '../model/dates.js';
import type { Engine } from '../model/engines.js';
import { SideFile } from './side-file.js';

/** `day` counts from 1970, in UTC. */
export interface DailyVisits {
  day: number;
  engine: Engine;
  requests: number;
}

/** A URL set as an engine last had it. */
export interface FetchedSet {
  database: string;
  start: number;
  digest: string;
}

const KEPT_DAYS = 90;
// A URL set can stay the same for years. This only clears away those that no longer exist.
const KEPT_FETCH_DAYS = 730;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS days (day INTEGER, engine TEXT, requests INTEGER, PRIMARY KEY (day, engine));
  CREATE TABLE IF NOT EXISTS sets (
    database TEXT, start INTEGER, engine TEXT, digest TEXT, day INTEGER, PRIMARY KEY (database, start, engine)
  )`;

/** Counts crawlers' requests, with no address or agent. They are gathered in memory, and added to a file that replicas share. */
export class Visits {
  private readonly file: SideFile;
  private readonly days = new Map<string, DailyVisits>();
  private readonly sets = new Map<string, FetchedSet & { engine: Engine; day: number }>();

  constructor(
    stateDir: string,
    private readonly now: () => number = Date.now,
  ) {
    this.file = new SideFile(path.join(stateDir, 'statistics', 'visits.sqlite'), SCHEMA);
  }

  get today(): number {
    return Math.floor(this.now() / 1000 / SECONDS_A_DAY);
  }

  count(engine: Engine, set?: FetchedSet): void {
    const day = this.today;
    const visits = this.days.get(`${day} ${engine}`) ?? { day, engine, requests: 0 };
    if (visits.requests++ === 0) this.days.set(`${day} ${engine}`, visits);
    if (set) this.sets.set(`${engine} ${set.database} ${set.start}`, { ...set, engine, day });
  }

  /** What cannot be written is lost, so that memory stays bounded. */
  save(): void {
    if (this.days.size === 0) return;
    this.file.use((db) => {
      const addDay = db.prepare(`INSERT INTO days VALUES (@day, @engine, @requests)
        ON CONFLICT DO UPDATE SET requests = requests + excluded.requests`);
      const addSet = db.prepare(
        'INSERT OR REPLACE INTO sets VALUES (lower(@database), @start, @engine, @digest, @day)',
      );
      db.transaction(() => {
        for (const visits of this.days.values()) addDay.run(visits);
        for (const set of this.sets.values()) addSet.run(set);
        db.prepare('DELETE FROM days WHERE day <= ?').run(this.today - KEPT_DAYS);
        db.prepare('DELETE FROM sets WHERE day <= ?').run(this.today - KEPT_FETCH_DAYS);
      }).immediate();
    });
    this.days.clear();
    this.sets.clear();
  }

  byDay(): DailyVisits[] {
    this.save();
    return this.file.use((db) => db.prepare<[], DailyVisits>('SELECT * FROM days ORDER BY day').all()) ?? [];
  }

  /** How many of these URL sets each engine has fetched as they are now. */
  currentSets(database: string, urlSets: Omit<FetchedSet, 'database'>[]): Map<Engine, number> {
    this.save();
    const digests = new Map(urlSets.map(({ start, digest }) => [start, digest]));
    const query = 'SELECT * FROM sets WHERE database = lower(?)';
    const fetched = this.file.use((db) => db.prepare<[string], FetchedSet & { engine: Engine }>(query).all(database));
    const counts = new Map<Engine, number>();
    for (const { engine, start, digest } of fetched ?? [])
      counts.set(engine, (counts.get(engine) ?? 0) + Number(digests.get(start) === digest));
    return counts;
  }

  close(): void {
    this.save();
    this.file.close();
  }
}
