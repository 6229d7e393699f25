import type { XmlElement } from '../../../axiell/record.js';
import { firstValueIn, type ShownValue, ShownValues } from '../../../axiell/shown-values.js';
import { FALLBACK } from '../../../domain/languages.js';
import type { DeepLink } from '../../../domain/links.js';
import { fillLink } from '../../../domain/record-links.js';
import type { Heading, ShownField } from '../../../domain/shown-fields.js';
import { shortened } from '../../../platform/wording.js';
import type { Site } from '../site.js';
import { type Say, wordsIn } from '../words.js';
import { jsonLdOf, schemaTypeOf } from './json-ld.js';
import { type Row, rowsOf, textsUnder } from './rows.js';

/** All that a view is made from, besides the record. Plain data, because it goes to a worker. */
export interface ViewContext {
  site: Site;
  fields: ShownField[];
  language: string;
  priref: number;
  canonicalUrl: string;
  alternates: { hreflang: string; url: string }[];
  images: string[];
  catalogueLink?: DeepLink;
  /** The database's title, and its browse list if it has one. */
  collection: { label: string; url?: string };
}

/** What the built-in stylesheets get as `$view`: the allowed fields and nothing else. See docs/stylesheets.md. */
interface RecordView extends Pick<ViewContext, 'site' | 'language' | 'alternates' | 'collection'> {
  title: ShownValue;
  pageTitle: string;
  /** For the description in search results. */
  summary: string;
  author: string;
  byline: string;
  descriptions: ShownValue[];
  details: { label: string; values: ShownValue[] }[];
  images: { url: string; alt: string }[];
  catalogue?: { url: string; label: string };
  languages: { label: string; links: { hreflang: string; url: string; name: string; isCurrent: boolean }[] };
  jsonLd: string;
  /** The elements of an enterprise-search document. */
  document: { element: string; values: string[] }[];
}

const MAX_SUMMARY_CHARACTERS = 300;

export function viewOf(element: XmlElement, context: ViewContext): RecordView {
  const { site, fields, language, priref, canonicalUrl, alternates, images, catalogueLink, collection } = context;
  const catalogueUrl =
    catalogueLink && fillLink(catalogueLink, priref, (field) => firstValueIn(element, field, language));
  const say = wordsIn(language);
  const allowed = fields.map(({ name }) => name);
  const record = new ShownValues(element, allowed, language);
  const rows = rowsOf(record, fields, language);
  const texts = (heading: Heading): string[] => textsUnder(rows, heading);
  const type = schemaTypeOf(element);

  const title = record.name ?? { text: say('Record {0}', priref) };
  const holder = site.name ?? texts('Institution')[0];
  const makers = ['creator', 'author.name', 'corporate_author'].flatMap((field) => record.of(field));
  const author = [...new Set(makers.map(({ text }) => text))].join('; ');
  const facts = [texts('Object name')[0], author, texts('Place')[0], texts('Date')[0], texts('Material').join(', ')];
  const sentences = [title.text, ...facts, holder, texts('Object number')[0]].filter(Boolean);
  const summary = texts('Description')[0] ?? [...new Set(sentences)].join(' · ');

  return {
    site: { ...site, name: holder },
    language,
    alternates,
    collection,
    title,
    pageTitle: holder ? `${title.text} | ${holder}` : title.text,
    summary: shortened(summary.replace(/\s+/g, ' '), MAX_SUMMARY_CHARACTERS),
    author,
    byline: [author, texts('Date')[0]].filter(Boolean).join(' · '),
    descriptions: rows.filter(isDescription).flatMap(({ values }) => values),
    details: [...detailsOf(rows, type, say), { label: say('Record number'), values: [{ text: String(priref) }] }],
    images: images.map((url, at) => ({
      url,
      alt: at === 0 ? title.text : say('Image {0} of {1}', at + 1, images.length),
    })),
    catalogue: catalogueUrl === undefined ? undefined : { url: catalogueUrl, label: say('View in the catalogue') },
    languages: { label: say('Language'), links: languageLinksOf(context) },
    jsonLd: jsonLdOf({ type, name: title.text, url: canonicalUrl, images, holder, sameAs: catalogueUrl, rows, record }),
    document: documentOf(title.text, rows, catalogueUrl, context),
  };
}

function isDescription({ heading, label }: Row): boolean {
  return heading === 'Description' && label === undefined;
}

function detailsOf(rows: Row[], type: string, say: Say): RecordView['details'] {
  const labels = new Map([['Title', 'Other titles']]);
  if (type === 'Book') labels.set('Creator', 'Author');
  if (type === 'ArchiveComponent') labels.set('Object number', 'Reference code');
  return rows
    .filter((row) => !isDescription(row))
    .map(({ heading, label, values }) => ({
      label: label ?? say(labels.get(heading) ?? heading),
      values: heading === 'Title' ? values.slice(1) : values,
    }))
    .filter(({ values }) => values.length > 0);
}

function languageLinksOf({ alternates, canonicalUrl }: ViewContext): RecordView['languages']['links'] {
  return alternates
    .filter(({ hreflang }) => hreflang !== FALLBACK)
    .map(({ hreflang, url }) => ({
      hreflang,
      url,
      name: new Intl.DisplayNames(hreflang, { type: 'language' }).of(hreflang) ?? hreflang,
      isCurrent: url === canonicalUrl,
    }));
}

/** The body has every value, so that all of them can be searched. */
function documentOf(
  title: string,
  rows: Row[],
  catalogueUrl: string | undefined,
  { priref, images }: ViewContext,
): RecordView['document'] {
  const body = [...rows.filter(isDescription), ...rows.filter((row) => !isDescription(row))];
  const elements = new Map<string, string[]>([
    ['doc_title', [title]],
    ['doc_url', catalogueUrl === undefined ? [] : [catalogueUrl]],
    ['doc_body', [body.flatMap(({ values }) => values.map(({ text }) => text)).join('\n')]],
  ]);
  for (const { heading, element = `extra_${heading.toLowerCase().replace(/\W+/g, '_')}`, values } of rows) {
    const earlier = element === 'doc_title' ? [] : (elements.get(element) ?? []);
    if (element !== 'doc_body') elements.set(element, [...earlier, ...values.map(({ text }) => text)]);
  }
  elements.set('extra_image', images).set('extra_priref', [String(priref)]);
  return [...elements].filter(([, values]) => values.some(Boolean)).map(([element, values]) => ({ element, values }));
}
