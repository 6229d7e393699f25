import { colord, extend } from 'colord';
import namesPlugin from 'colord/plugins/names';
import { normaliseUrl } from '../domain/links.js';
import type { Element, Value } from './document.js';
import type { Values } from './values.js';

/** How our own pages look. Colours are `#rrggbb`, and the rest that can be a URL is an absolute one. */
export interface SiteSettings {
  name?: string;
  logo?: string;
  /** The museum's own home page. */
  url?: string;
  colour?: string;
  accent?: string;
}

extend([namesPlugin]);

export function readSite(element: Element | undefined, publicUrl: string, values: Values): SiteSettings {
  const { name, logo, url, colour, accent } = element?.attributes ?? {};
  const readColour = (value: Value | undefined): string | undefined =>
    values.parse(value, 'Write a colour such as #1f4e5f or navy.', (text) =>
      colord(text).isValid() ? colord(text).alpha(1).toHex() : undefined,
    );
  return {
    name: values.text(name),
    logo: values.parse(
      logo,
      'Write a full URL, or the name of a file in the public folder, such as logo.png.',
      (text) => (/^[a-z]+:|^\\\\/i.test(text) ? normaliseUrl(text) : publicFileUrl(publicUrl, text)),
    ),
    url: values.parse(url, 'Write a full URL, such as https://www.example.org.', normaliseUrl),
    colour: readColour(colour),
    accent: readColour(accent),
  };
}

function publicFileUrl(publicUrl: string, file: string): string {
  const segments = file.replace(/^\.?[\\/]?(public[\\/])?/i, '').split(/[\\/]/);
  return `${publicUrl}/${segments.map(encodeURIComponent).join('/')}`;
}
