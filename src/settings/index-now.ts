import { normaliseUrl } from '../domain/links.js';
import type { Element } from './document.js';
import type { Values } from './values.js';

export interface IndexNowSettings {
  key: string;
  endpoint: string;
}

const SHARED_ENDPOINT = 'https://api.indexnow.org/indexnow';

export function readIndexNow(element: Element | undefined, values: Values): IndexNowSettings | undefined {
  if (!element) return undefined;
  const key = values.parse(
    values.required(element, 'key', '…'),
    'Make one up of 8 to 128 letters, digits and hyphens.',
    (text) => (/^[a-z0-9-]{8,128}$/i.test(text) ? text : undefined),
  );
  const endpoint = values.parse(
    element.attributes.endpoint,
    `Write a full URL, or remove it to use ${SHARED_ENDPOINT}.`,
    normaliseUrl,
  );
  return { key: key ?? '', endpoint: endpoint ?? SHARED_ENDPOINT };
}
