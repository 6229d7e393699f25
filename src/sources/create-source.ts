import { SitemapperError } from '../model/errors.js';
import type { SourceSettings } from '../settings/settings.js';
import { createFileSource } from './file-source.js';
import type { Source } from './source.js';

const LIVE_SOURCES = { sql: 'SQL databases', webapi: 'the Axiell WebAPI', oai: 'OAI-PMH' };

export function createSource(settings: SourceSettings): Source {
  if (settings.type === 'file') return createFileSource(settings);
  throw new SitemapperError(
    'unreachable',
    `This version does not read ${LIVE_SOURCES[settings.type]}. Export the records as Adlib XML and add <Source type="file" path="export.xml"/>.`,
  );
}
