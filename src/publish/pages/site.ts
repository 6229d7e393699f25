import type { Settings } from '../../settings/settings.js';
import { themeOf } from './theme.js';

/** What stands around every page of ours. */
export interface Site {
  publicUrl: string;
  name?: string;
  logo?: string;
  /** The museum's own site, and its host name as the link's text. */
  museum?: { url: string; label: string };
  /** CSS. */
  theme: string;
}

export function siteOf({ publicUrl, site }: Settings): Site {
  const { name, logo, url } = site;
  const museum = url === undefined ? undefined : { url, label: new URL(url).hostname };
  return { publicUrl, name, logo, museum, theme: themeOf(site) };
}
