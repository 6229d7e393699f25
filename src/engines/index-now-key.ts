import { originOf } from '../domain/links.js';
import type { DatabaseSettings } from '../settings/settings.js';

/** Where the search engines look for the key, and whether we serve it there. A key covers its own folder only. */
export function keyFileOf(
  key: string,
  publicUrl: string,
  { deepLink, isDeepLinkOurs }: DatabaseSettings,
): { url: string; isOurs: boolean } {
  return { url: `${isDeepLinkOurs ? publicUrl : originOf(deepLink)}/${key}.txt`, isOurs: isDeepLinkOurs };
}
