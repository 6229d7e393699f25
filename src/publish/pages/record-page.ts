import type { Validators } from '../../catalogue/editions.js';
import type { CatalogueReader } from '../../catalogue/reader.js';
import { keyOf, type Place, parsePlace } from '../../domain/addressing.js';
import type { Version } from '../../domain/languages.js';
import { urlsOf } from '../../domain/url-entries.js';
import { SitemapperError } from '../../platform/errors.js';
import type { Asker } from '../../platform/fair-queue.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { ListUrls } from '../lists/list-urls.js';
import type { Renderer } from '../xslt/renderer.js';
import type { Stylesheet } from '../xslt/stylesheet.js';
import { type Content, type LiveRecords, notNow } from './live-records.js';
import { Mentions } from './mentions.js';
import type { Page, PageCache } from './page-cache.js';
import { pageInputOf } from './page-input.js';
import { NO_RELATIVES, relativesOf } from './relatives.js';
import type { Site } from './site.js';

type RecordAnswer =
  | { kind: 'redirect'; to: string }
  | { kind: 'unchanged'; validators: Validators }
  | ({ kind: 'page'; validators: Validators } & Page);

export interface WantedPage {
  priref: number;
  version: Version;
  /** Below PublicUrl. */
  asked: Place;
}

export interface PageContext {
  settings: DatabaseSettings;
  site: Site;
  /** Of the database's settings and our version. */
  edition: Validators;
  /** Absent where the service renders none. */
  pages?: { stylesheet: Stylesheet; renderer: Renderer; cache: PageCache };
  /** Absent where the catalogue has the records' XML. */
  live?: LiveRecords;
  /** Throws while the database cannot be served. */
  openCatalogue(): CatalogueReader;
}

/**
 * A public record's page, or the URL that has it; undefined for any record that is not public.
 * Nothing is fetched or rendered for a visitor who `hasAlready` got it.
 */
export async function answerRecord(
  { settings, site, edition, pages, live, openCatalogue }: PageContext,
  { priref, version, asked }: WantedPage,
  hasAlready: (validators: Validators) => boolean,
  asker: Asker,
): Promise<RecordAnswer | undefined> {
  // This may wait for the compiler, so the record is looked up after it.
  const stylesheet = await pages?.stylesheet.current();
  const catalogue = openCatalogue();
  const record = catalogue.record(priref);
  if (!record) return undefined;
  if (record.isHeld) throw notNow();
  const urls = urlsOf(settings, priref, record.address);
  const url = urls[settings.versions.indexOf(version)];
  if (url === undefined) throw notNow();
  if (settings.isDeepLinkOurs ? hasMoved(settings, url, asked) : !pages) return { kind: 'redirect', to: url };
  if (!pages || !stylesheet) throw notNow();

  const mentions = new Mentions(catalogue, settings, version);
  const [relatives, relativesChangedAt] = settings.browse
    ? catalogue.atOnce(
        () =>
          [relativesOf(priref, mentions, new ListUrls(site.publicUrl, settings, version)), mentions.changedAt] as const,
      )
    : [NO_RELATIVES, 0];
  const validatorsOf = ({ digest, changedAt }: Content): Validators => ({
    etag: fingerprint(
      edition.etag,
      stylesheet.etag,
      priref,
      version.hreflang,
      record.images,
      digest,
      relatives,
      ...(settings.addressing ? urls : []),
    ),
    changedAt: Math.max(edition.changedAt, stylesheet.changedAt, record.changedAt, relativesChangedAt, changedAt),
  });
  const known = live ? live.known(priref, record.changedAt) : record;
  if (known && hasAlready(validatorsOf(known))) return { kind: 'unchanged', validators: validatorsOf(known) };

  const content = live ? await live.fetch(priref, record.changedAt, asker) : { ...record, xml: catalogue.xml(priref) };
  if (content.xml === undefined) throw notNow();
  const validators = validatorsOf(content);
  if (hasAlready(validators)) return { kind: 'unchanged', validators };

  const { compiled } = stylesheet;
  const subject = { priref, version, urls, xml: content.xml, images: record.images, relatives };
  const render = async (): Promise<Page> => {
    const outcome = await pages.renderer.render(compiled, pageInputOf(site, settings, subject, compiled));
    await pages.stylesheet.dependOn(outcome.documents);
    if ('body' in outcome) return { body: Buffer.from(outcome.body), contentType: outcome.contentType };
    throw new SitemapperError(
      'bad-input',
      `${settings.name}: the stylesheet failed on record ${priref}: ${outcome.failure}`,
    );
  };
  const page = await pages.cache.get(validators.etag, asker, render);
  // In a swarm the waits are long enough for a withdrawal.
  const now = openCatalogue().record(priref);
  if (now?.isHeld) throw notNow();
  return now && { kind: 'page', validators, ...page };
}

/** Whether the record was asked for at an address that it once had, or by its number where it has an address. */
function hasMoved({ addressing }: DatabaseSettings, url: string, asked: Place): boolean {
  const own = addressing && parsePlace(url.slice(addressing.base.length));
  return own !== undefined && keyOf(asked, own) !== keyOf(own);
}
