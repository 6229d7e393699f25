import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Database } from '../service/database.js';
import type { Host } from '../service/host.js';

export interface Metrics {
  registry: Registry;
  /** Hears of each request on the public listener. */
  onAnswer(route: string, status: number, seconds: number): void;
}

export function createMetrics(host: Host): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `sitemapper_${name}`,
    help,
    registers: [registry],
  });
  collectDefaultMetrics({ register: registry });

  /** A value that is not known yet is left out. */
  function perDatabase(name: string, help: string, read: (database: Database) => number | undefined): void {
    new Gauge({
      ...named(name, help),
      labelNames: ['database'],
      collect() {
        this.reset();
        for (const database of host.service.databases) {
          const value = read(database);
          if (value !== undefined) this.set({ database: database.settings.name }, value);
        }
      },
    });
  }

  perDatabase('database_ready', 'Whether the database can be served.', ({ isReady }) => Number(isReady));
  perDatabase('url_sets', 'URL sets in its index.', (database) => database.tryOpen()?.snapshot.urlSets.length);
  perDatabase('refresh_problems', 'Problems that the administrator has to act on.', ({ problems }) => problems.length);
  perDatabase(
    'refresh_success_timestamp_seconds',
    'When a refresh last ran to its end.',
    ({ refreshing: { succeededAt } }) => succeededAt && succeededAt / 1000,
  );
  perDatabase('indexnow_queue', 'Records waiting to be sent to IndexNow.', (database) =>
    database.tryOpen()?.catalogue.countNotices(),
  );
  new Gauge({
    ...named('records', 'Records by their standing.'),
    labelNames: ['database', 'standing'],
    collect() {
      this.reset();
      for (const database of host.service.databases) {
        const totals = database.tryOpen()?.snapshot.state.load.totals;
        const counts = totals && {
          public: totals.public,
          held: totals.held,
          withheld: totals.withheld,
          out_of_range: totals.outOfRange,
        };
        for (const [standing, count] of Object.entries(counts ?? {}))
          this.set({ database: database.settings.name, standing }, count);
      }
    },
  });
  new Gauge({
    ...named('settings_in_use', 'Whether mapper.xml as it is now is in use.'),
    collect() {
      this.set(Number(host.refusal === undefined));
    },
  });

  const requests = new Counter({
    ...named('requests_total', 'Requests on the public listener.'),
    labelNames: ['route', 'status'],
  });
  const durations = new Histogram({
    ...named('request_duration_seconds', 'Time taken to answer them.'),
    labelNames: ['route'],
  });
  return {
    registry,
    onAnswer(route, status, seconds) {
      requests.inc({ route, status });
      durations.observe({ route }, seconds);
    },
  };
}
