import { recordDocument } from '../adlib/record.js';
import type { CatalogueReader } from '../catalogue/reader.js';
import { SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { linkTo } from '../model/links.js';
import type { Validators } from '../model/validators.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { type Content, type LiveRecords, notNow } from './live-records.js';
import type { Renderer } from './renderer.js';
import type { Stylesheet } from './stylesheet.js';

export type RecordAnswer =
  | { kind: 'redirect'; to: string }
  | { kind: 'unchanged'; validators: Validators }
  | { kind: 'page'; validators: Validators; body: string; contentType: string };

export interface PageContext {
  settings: DatabaseSettings;
  publicUrl: string;
  /** Of the database's settings and our version. */
  edition: Validators;
  /** Absent where the service renders none. */
  pages?: { stylesheet: Stylesheet; renderer: Renderer };
  /** Absent where the catalogue has the records' XML. */
  live?: LiveRecords;
  /** Throws while the database cannot be served. */
  openCatalogue(): CatalogueReader;
}

/**
 * A public record's page, or the deep link that has it; undefined for any record that is not public.
 * Nothing is fetched or rendered for a visitor who `hasAlready` got it.
 */
export async function answerRecord(
  { settings, publicUrl, edition, pages, live, openCatalogue }: PageContext,
  priref: number,
  hasAlready: (validators: Validators) => boolean,
): Promise<RecordAnswer | undefined> {
  // This may wait for the compiler, so the record is looked up after it.
  const stylesheet = await pages?.stylesheet.current();
  const catalogue = openCatalogue();
  const record = catalogue.record(priref);
  if (!record) return undefined;
  if (record.isHeld) throw notNow();
  const canonicalUrl = linkTo(settings.deepLink, priref);
  if (!pages && !settings.isDeepLinkOurs) return { kind: 'redirect', to: canonicalUrl };
  if (!pages || !stylesheet) throw notNow();

  const validatorsOf = ({ digest, changedAt }: Content): Validators => ({
    etag: fingerprint(edition.etag, stylesheet.etag, priref, digest),
    changedAt: Math.max(edition.changedAt, stylesheet.changedAt, record.changedAt, changedAt),
  });
  const known = live ? live.known(priref, record.changedAt) : record;
  if (known && hasAlready(validatorsOf(known))) return { kind: 'unchanged', validators: validatorsOf(known) };

  const content = live ? await live.fetch(priref, record.changedAt) : { ...record, xml: catalogue.xml(priref) };
  if (!content) return undefined;
  if (content.xml === undefined) throw notNow();
  const validators = validatorsOf(content);
  if (hasAlready(validators)) return { kind: 'unchanged', validators };

  // The number is text, because Saxon would print 3000000 as 3.0E6.
  const parameters = { priref: String(priref), database: settings.name, canonicalUrl, publicUrl };
  const outcome = await pages.renderer.render(stylesheet.compiled, recordDocument(content.xml), parameters);
  await pages.stylesheet.dependOn(outcome.documents);
  if ('failure' in outcome) {
    throw new SitemapperError(
      'bad-input',
      `${settings.name}: the stylesheet failed on record ${priref}: ${outcome.failure}`,
    );
  }
  return { kind: 'page', validators, body: outcome.body, contentType: outcome.contentType };
}
