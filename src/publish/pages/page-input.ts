import { imageUrl } from '../../domain/images.js';
import { alternatesOf, translationIn, type Version } from '../../domain/languages.js';
import type { DeepLink } from '../../domain/links.js';
import { rememberLast } from '../../platform/caches.js';
import { type DatabaseSettings, titleOf } from '../../settings/settings.js';
import { ListUrls } from '../lists/list-urls.js';
import type { CompiledStylesheet } from '../xslt/compile.js';
import type { PageInput } from '../xslt/transform.js';
import { type Relatives, relativesXml } from './relatives.js';
import { type Site, siteNameIn } from './site.js';

interface PageSubject {
  priref: number;
  version: Version;
  /** Its URL in each of the database's languages. */
  urls: string[];
  xml: string;
  /** The allowed ones, as the catalogue has them. */
  images: string[];
  relatives: Relatives;
}

const jsonOf = rememberLast(JSON.stringify);

export function pageInputOf(
  site: Site,
  database: DatabaseSettings,
  subject: PageSubject,
  { usesView, usesRelatives }: CompiledStylesheet,
): PageInput {
  const { priref, version, urls, xml, relatives } = subject;
  const { language } = version;
  const { publicUrl } = site;
  const urlOf = (link: DeepLink): string =>
    urls[database.versions.findIndex(({ deepLink }) => deepLink === link)] ?? '';
  const canonicalUrl = urlOf(version.deepLink);
  const link = database.images?.link;
  const images = link ? subject.images.map((image) => imageUrl(link, priref, image)) : [];
  // The number is text, because Saxon would print 3000000 as 3.0E6.
  const parameters = {
    priref: String(priref),
    database: database.name,
    canonicalUrl,
    publicUrl,
    pageLanguage: language,
    imageUrls: images,
    siteLabel: siteNameIn(site, language),
    siteTheme: site.theme,
  };
  const input = { xml, parameters, relativesXml: usesRelatives ? relativesXml(relatives) : undefined };
  if (!usesView) return input;

  const catalogueLink =
    translationIn(database.catalogueLinks, language) ?? (database.isDeepLinkOurs ? undefined : [canonicalUrl]);
  const view = {
    site,
    fieldsJson: jsonOf(database.fields),
    language,
    priref,
    canonicalUrl,
    alternates: alternatesOf(database.versions).map(({ hreflang, deepLink }) => ({
      hreflang,
      url: urlOf(deepLink),
    })),
    images,
    imageSettings: database.images,
    catalogueLink,
    collection: {
      label: titleOf(database, language),
      url: database.browse ? new ListUrls(publicUrl, database, version).root() : undefined,
    },
    relatives,
  };
  return { ...input, view };
}
