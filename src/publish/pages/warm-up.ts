import { urlsOf } from '../../domain/url-entries.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { READY_THREADS, type Renderer } from '../xslt/renderer.js';
import { readBuiltin } from '../xslt/stylesheet.js';
import { pageInputOf } from './page-input.js';
import { NO_RELATIVES } from './relatives.js';
import type { Site } from './site.js';

const RECORD = `<record priref="1"><title>Jug</title><object_name>jug</object_name><object_number>1</object_number>
  <Production><creator>Varrow, E.</creator></Production><production.date.start>1900</production.date.start></record>`;

/**
 * Has the page threads make a page that nobody reads, so that the first visitor does not wait for their start.
 * It is the built-in one, since a museum's own stylesheet may do anything with an invented record.
 */
export async function warmUp(renderer: Renderer, site: Site, database: DatabaseSettings): Promise<void> {
  const urls = urlsOf({ deepLink: database.deepLink }, 1, undefined);
  const subject = { priref: 1, version: database.versions[0], urls, xml: RECORD, images: [], relatives: NO_RELATIVES };
  const compiled = await readBuiltin('page');
  const input = pageInputOf(site, database, subject, compiled);
  await Promise.all(Array.from({ length: READY_THREADS }, () => renderer.render(compiled, input)));
}
