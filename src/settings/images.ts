import path from 'node:path';
import { type ImageChoice, type ImageLink, MAX_IMAGE_PART } from '../domain/images.js';
import { parseDeepLink } from '../domain/links.js';
import { childrenOf, type Element } from './document.js';
import { readFieldName, readRules } from './publish-rules.js';
import type { Values } from './values.js';

export interface ImageSettings {
  choice: ImageChoice;
  link: ImageLink;
  /** Where we serve them from, if we do. */
  folder?: string;
  /** File, line and name of the setting, for a message. */
  place: string;
}

/** `prefix` is the address under which the database's images would be served. */
export function readImages(element: Element | undefined, prefix: string, values: Values): ImageSettings | undefined {
  if (!element) return undefined;
  const { attributes } = element;
  const field = readFieldName(element, 'reproduction.reference', values) ?? '';
  const folder = values.path(attributes.path);
  const parts = readServerUrl(element, values);
  if (folder && parts) values.problems.error(element, 'has both url and path. Keep one of them.');
  const recordFields = childrenOf(element, 'Require', 'Exclude')
    .filter((rule) => values.choice(values.limiting(rule.attributes.per), ['image', 'record']) === 'record')
    .flatMap((rule) => values.text(rule.attributes.field) ?? []);
  return {
    choice: {
      field,
      rules: readRules(element, values),
      recordFields,
      namesIn: folder ? 'folder' : parts && 'server',
      root: values.text(attributes.root) ?? (folder && path.win32.basename(folder)),
      needsRoot: values.text(attributes.root) !== undefined,
    },
    link: parts ? { parts } : { prefix },
    folder,
    place: values.problems.placeOf(element),
  };
}

function readServerUrl({ attributes: { url } }: Element, values: Values): string[] | undefined {
  const template = values.url(url);
  // The field's value alone is a full URL, which needs no template.
  if (!url || template === undefined || template === '{0}') return undefined;
  const parts = parseDeepLink(template);
  if (parts?.length === 2 && parts.join('').length <= MAX_IMAGE_PART && !/[{}]/.test(template.replace('{0}', '')))
    return parts;
  return values.problems.error(
    url,
    `must be a full URL of at most ${MAX_IMAGE_PART} characters, with no password and one {0} for the image's name, such as https://images.example.org/{0}.`,
  );
}
