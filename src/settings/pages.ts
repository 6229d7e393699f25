import type { Translated } from '../domain/languages.js';
import { type DeepLink, parseDeepLink } from '../domain/links.js';
import { childOf, childrenOf, type Element } from './document.js';
import type { DatabaseSettings, StyleSheetSettings } from './settings.js';
import type { Values } from './values.js';

/** A live source may hold unpublished records, so our own page shows none until someone has said which are public. */
export function readStyleSheet(
  database: Element,
  { isDeepLinkOurs, showsContent }: Pick<DatabaseSettings, 'isDeepLinkOurs' | 'showsContent'>,
  values: Values,
): StyleSheetSettings | undefined {
  const element = childOf(database, 'StyleSheet');
  const text = values.text(element);
  if (element && text && !/^builtin:/i.test(text))
    return { path: values.resolve(text), place: values.problems.placeOf(element) };
  if (!text && !isDeepLinkOurs) return undefined;

  const isDocument = values.choice(element, ['builtin:page', 'builtin:es-document']) === 'builtin:es-document';
  if (element && isDocument && !isDeepLinkOurs) {
    values.problems.error(
      element,
      'makes documents that this sitemap would not list, because the deep link leads elsewhere. Give the page for people as <CatalogueUrl> instead.',
    );
  }
  if (showsContent) return { builtin: isDocument ? 'es-document' : 'page' };
  values.problems.warn(
    database,
    'gets no built-in page, because nothing says which of its records are public. Add <Publish> with a rule, or <Publish all="true"/>.',
  );
  return undefined;
}

export function readTitles(database: Element, values: Values): Translated<string> {
  return readTranslated(database, 'Title', values, (element) => values.text(element));
}

export function readCatalogueLinks(database: Element, values: Values): Translated<DeepLink> {
  return readTranslated(database, 'CatalogueUrl', values, (element) => {
    const template = values.url(element);
    if (template === undefined) return undefined;
    return (
      parseDeepLink(template) ??
      values.problems.error(
        element,
        'must be a full URL without a password, such as https://www.example.org/object/{0}.',
      )
    );
  });
}

function readTranslated<T>(
  database: Element,
  name: string,
  values: Values,
  read: (element: Element) => T | undefined,
): Translated<T> {
  const translated: Translated<T> = [];
  for (const element of childrenOf(database, name)) {
    const language = values.language(element.attributes.lang);
    const value = read(element);
    if (translated.some((other) => other.language === language))
      values.problems.error(element, 'is given twice. Keep one of them, or give each its own lang="…".');
    if (value !== undefined) translated.push({ language, value });
  }
  return translated;
}
