import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Coverage } from '../../engines/search-console/coverage.js';
import { OUTCOMES } from '../../engines/search-console/outcomes.js';
import { SECONDS_A_DAY } from '../../platform/clock.js';
import type { CollectionStatus } from '../../runtime/collection.js';
import type { Host } from '../../runtime/host.js';

export interface Metrics {
  contentType: string;
  /** In Prometheus's text format. */
  read(): Promise<string>;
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

  // Read once for each request to /metrics, so that all its figures are of one moment.
  let statuses: CollectionStatus[] = [];
  let samples: Coverage['databases'] = [];

  /** A value that is not known yet is left out. */
  function perDatabase(name: string, help: string, valueIn: (status: CollectionStatus) => number | undefined): void {
    new Gauge({
      ...named(name, help),
      labelNames: ['database'],
      collect() {
        this.reset();
        for (const status of statuses) {
          const value = valueIn(status);
          if (value !== undefined) this.set({ database: status.settings.name }, value);
        }
      },
    });
  }

  perDatabase('database_ready', 'Whether the database can be served.', ({ isReady }) => Number(isReady));
  perDatabase('url_sets', 'URL sets in its index.', ({ catalogue }) => catalogue?.urlSets.length);
  perDatabase('refresh_problems', 'Problems that the administrator has to act on.', ({ problems }) => problems);
  perDatabase(
    'refresh_success_timestamp_seconds',
    'When a refresh last ran to its end.',
    ({ refresh: { succeededAt } }) => succeededAt && succeededAt / 1000,
  );
  perDatabase('indexnow_queue', 'Records waiting to be sent to IndexNow.', ({ catalogue }) => catalogue?.queued);
  new Gauge({
    ...named('records', 'Records by their standing.'),
    labelNames: ['database', 'standing'],
    collect() {
      this.reset();
      for (const { settings, catalogue } of statuses) {
        if (!catalogue) continue;
        const { public: published, held, withheld, outOfRange } = catalogue.totals;
        for (const [standing, count] of Object.entries({ public: published, held, withheld, out_of_range: outOfRange }))
          this.set({ database: settings.name, standing }, count);
      }
    },
  });
  new Gauge({
    ...named('settings_in_use', 'Whether mapper.xml as it is now is in use.'),
    collect() {
      this.set(Number(host.refusal === undefined));
    },
  });

  const sampleOf = ({ settings }: CollectionStatus): Coverage['databases'][number] | undefined =>
    samples.find(({ name }) => name === settings.name);
  perDatabase(
    'google_indexed_ratio',
    'The share of its URLs that is in Google.',
    (status) => sampleOf(status)?.estimate.share,
  );
  perDatabase('google_indexed_margin', 'The 95% margin of that share.', (status) => sampleOf(status)?.estimate.margin);
  perDatabase('google_sample_timestamp_seconds', 'The start of the day of that sample.', (status) => {
    const sample = sampleOf(status);
    return sample && sample.day * SECONDS_A_DAY;
  });
  perDatabase(
    'google_sitemap_errors',
    'Errors that Google reports in its submitted index.',
    ({ settings }) => host.service.google?.submissions.find(({ name }) => name === settings.name)?.report?.errors,
  );
  new Gauge({
    ...named('google_sample', 'URLs in the latest sample, by what Google made of them.'),
    labelNames: ['database', 'outcome'],
    collect() {
      this.reset();
      for (const { name, counts } of samples)
        for (const outcome of Object.keys(OUTCOMES)) this.set({ database: name, outcome }, counts.get(outcome) ?? 0);
    },
  });
  perDatabase('search_console_up', 'Whether the last calls to Search Console worked.', ({ settings }) => {
    const isWorking = settings.announce ? host.service.google?.isWorking : undefined;
    return isWorking === undefined ? undefined : Number(isWorking);
  });

  // Tallied here and handed over when asked for: looking up labels costs a tenth of a 304.
  const tallies = new Map<string, Map<number, { requests: number; seconds: number }>>();
  function perAnswer(name: string, help: string, field: 'requests' | 'seconds'): void {
    new Counter({
      ...named(name, help),
      labelNames: ['route', 'status'],
      collect() {
        this.reset();
        for (const [route, byStatus] of tallies)
          for (const [status, tally] of byStatus) this.inc({ route, status }, tally[field]);
      },
    });
  }
  perAnswer('requests_total', 'Requests on the public listener.', 'requests');
  perAnswer('request_seconds_total', 'Time taken to answer them.', 'seconds');

  return {
    contentType: registry.contentType,
    read() {
      statuses = host.service.databases.map((collection) => collection.status());
      samples = host.service.google?.coverage()?.databases ?? [];
      return registry.metrics();
    },
    onAnswer(route, status, seconds) {
      const byStatus = tallies.get(route) ?? new Map();
      const tally = byStatus.get(status) ?? { requests: 0, seconds: 0 };
      if (tally.requests++ === 0) tallies.set(route, byStatus.set(status, tally));
      tally.seconds += seconds;
    },
  };
}
