import { fieldsOf } from '../domain/rules.js';
import type { PathMap } from '../platform/files/paths.js';
import type { DatabaseSettings } from '../settings/settings.js';
import type { Source, SummaryFields } from './source.js';

/** Adapters are loaded when needed, so that nobody waits for a database driver that they do not use. */
export async function createSource(
  database: DatabaseSettings,
  pathMaps: PathMap[],
  summary: SummaryFields = { naming: [] },
): Promise<Source> {
  const { source, location, datasets, publish } = database;
  const ruleFields = fieldsOf(publish);
  switch (source.type) {
    case 'file': {
      // Ranges by hand are the way round an .inf that cannot be read.
      const infPath = datasets.length === 0 ? location?.path : undefined;
      return (await import('./files/file-source.js')).createFileSource(source, {
        infPath,
        publish,
        images: summary.images,
      });
    }
    case 'webapi':
      return new (await import('./webapi/webapi-source.js')).WebApiSource(source, ruleFields, summary);
    case 'oai':
      return new (await import('./oai.js')).OaiSource(source);
    case 'sql':
      return new (await import('./sql/sql-source.js')).SqlSource(source, {
        infPath: location?.path,
        pathMaps,
        ruleFields,
        summary,
      });
  }
}
