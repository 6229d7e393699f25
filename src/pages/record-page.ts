import { recordDocument } from '../adlib/record.js';
import type { CatalogueReader } from '../catalogue/reader.js';
import { SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { linkTo } from '../model/links.js';
import type { Validators } from '../model/validators.js';
import type { DatabaseSettings } from '../settings/settings.js';
import type { Renderer } from './renderer.js';
import type { Stylesheet } from './stylesheet.js';

/** A page that is described before it is rendered, so that a 304 costs nothing. */
export interface Page extends Validators {
  render(): Promise<{ body: string; contentType: string }>;
}

export interface PageContext {
  settings: DatabaseSettings;
  publicUrl: string;
  /** Of the database's settings and our version. */
  edition: Validators;
  /** Absent where the pages are another site's. */
  pages?: { stylesheet: Stylesheet; renderer: Renderer };
  /** Throws while the database cannot be served. */
  openCatalogue(): CatalogueReader;
}

/** A public record's page, or the deep link that has it. Undefined for any record that is not public. */
export async function describeRecordPage(
  context: PageContext,
  priref: number,
): Promise<Page | { redirectTo: string } | undefined> {
  const { settings, publicUrl, edition, pages } = context;
  // This may wait for the compiler, so the record is looked up after it.
  const stylesheet = await pages?.stylesheet.current();
  const catalogue = context.openCatalogue();
  const record = catalogue.record(priref);
  if (!record) return undefined;
  if (record.isHeld) throw notNow();
  const canonicalUrl = linkTo(settings.deepLink, priref);
  if (!pages) return { redirectTo: canonicalUrl };
  if (!stylesheet) throw notNow();

  return {
    etag: fingerprint(edition.etag, stylesheet.etag, priref, record.digest),
    changedAt: Math.max(edition.changedAt, stylesheet.changedAt, record.changedAt),
    async render() {
      const xml = catalogue.xml(priref);
      if (xml === undefined) throw notNow();
      // The number is text, because Saxon would print 3000000 as 3.0E6.
      const parameters = { priref: String(priref), database: settings.name, canonicalUrl, publicUrl };
      const outcome = await pages.renderer.render(stylesheet.compiled, recordDocument(xml), parameters);
      await pages.stylesheet.dependOn(outcome.documents);
      if ('failure' in outcome) {
        throw new SitemapperError(
          'bad-input',
          `${settings.name}: the stylesheet failed on record ${priref}: ${outcome.failure}`,
        );
      }
      return outcome;
    },
  };
}

function notNow(): SitemapperError {
  return new SitemapperError('unavailable', 'This record cannot be shown just now. Please try again later.');
}
