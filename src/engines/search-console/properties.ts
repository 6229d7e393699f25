import { indexUrl, linkTo } from '../../domain/links.js';
import { SitemapperError } from '../../platform/errors.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import type { SearchConsoleApi, Site } from './api.js';
import { addUser } from './failures.js';

const DOMAIN = 'sc-domain:';
const MAY_SUBMIT = ['siteOwner', 'siteFullUser'];
const NAMED_IN_A_MESSAGE = 5;

/** The databases that Google is told of. */
export function announced({ databases }: Settings): DatabaseSettings[] {
  return databases.filter(({ announce }) => announce);
}

/** A URL of each place where a database has pages. The records need not exist. */
export function pagePlacesOf({ versions }: DatabaseSettings): string[] {
  return versions.map(({ deepLink }) => linkTo(deepLink, 1));
}

function contains(property: string, url: string): boolean {
  if (!property.startsWith(DOMAIN)) return url.startsWith(property);
  return `.${new URL(url).hostname}`.endsWith(`.${property.slice(DOMAIN.length)}`);
}

/** The properties of which the service account is a user. An index and its records may lie in different ones. */
export class Properties {
  static async read(api: SearchConsoleApi, settings: Settings): Promise<Properties> {
    if (!settings.hasPublicUrl)
      throw new SitemapperError('login', 'Google cannot reach this machine by its own name.', 'Set PublicUrl first.');
    const sites = await api.sites();
    const { email } = await api.signIn();
    const properties = new Properties(
      sites.filter(({ permissionLevel }) => permissionLevel !== 'siteUnverifiedUser'),
      email,
      settings.searchConsole?.property,
    );
    const urls = announced(settings).flatMap((each) => [
      indexUrl(settings.publicUrl, each.name),
      ...pagePlacesOf(each),
    ]);
    properties.requireNamedToFit(urls);
    return properties;
  }

  private constructor(
    private readonly sites: Site[],
    readonly email: string,
    private readonly named: string | undefined,
  ) {}

  toRead(url: string): string {
    return this.best(url).siteUrl;
  }

  toSubmit(url: string): string {
    const site = this.best(url);
    if (maySubmit(site)) return site.siteUrl;
    throw new SitemapperError(
      'refused',
      `${this.email} is a restricted user of ${site.siteUrl}, and may not submit.`,
      'In Search Console, choose Settings and then Users and permissions, and give it Full permission.',
    );
  }

  /** The one that the settings name; then one that we may submit to; then a prefix before a domain; then the narrowest. */
  private best(url: string): Site {
    const merits = (site: Site): number[] =>
      [site.siteUrl === this.named, maySubmit(site), !site.siteUrl.startsWith(DOMAIN), site.siteUrl.length].map(Number);
    const byMerit = (a: Site, b: Site): number =>
      merits(b)
        .map((merit, at) => merit - (merits(a)[at] ?? 0))
        .find(Boolean) ?? 0;
    const [best] = this.sites.filter(({ siteUrl }) => contains(siteUrl, url)).sort(byMerit);
    if (best) return best;
    const site = `${new URL(url).origin}/`;
    throw new SitemapperError(
      'refused',
      `${this.email} is a user of no property that contains ${site}${this.others}.`,
      `${addUser(this.email)} If there is no such property yet, add and verify ${site} first.`,
    );
  }

  private requireNamedToFit(urls: string[]): void {
    const { named, email } = this;
    if (named === undefined) return;
    const cure = 'Correct <SearchConsole property>, or remove it to have the right one found.';
    if (urls.length > 0 && !urls.some((url) => contains(named, url)))
      throw new SitemapperError('login', `The property ${named} does not contain ${urls[0]}.`, cure);
    if (!this.sites.some(({ siteUrl }) => siteUrl === named))
      throw new SitemapperError(
        'login',
        `${email} is not a user of the property ${named}${this.others}.`,
        this.sites.length > 0 ? `${cure} Or else: ${addUser(email)}` : addUser(email),
      );
  }

  private get others(): string {
    const names = this.sites.map(({ siteUrl }) => siteUrl);
    const more = names.length > NAMED_IN_A_MESSAGE ? ' and more' : '';
    return names.length > 0 ? `, only of ${names.slice(0, NAMED_IN_A_MESSAGE).join(', ')}${more}` : '';
  }
}

function maySubmit({ permissionLevel = '' }: Site): boolean {
  return MAY_SUBMIT.includes(permissionLevel);
}
