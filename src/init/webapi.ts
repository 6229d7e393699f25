import { SitemapperError } from '../model/errors.js';
import type { Offer } from './plan.js';
import type { Server } from './servers.js';

/** Gives databases that are known by their .inf the WebAPI as their source. */
export async function withWebApi(offers: Offer[], server: Server, areAliases: boolean): Promise<Offer[]> {
  const aliases = await server.databases(areAliases ? offers.map(({ name }) => name) : []);
  return offers.map((offer) => {
    const wanted = shortLocationOf(offer.location ?? '');
    const alias =
      (areAliases
        ? undefined
        : [wanted, wanted.split('>')[0]]
            .map((location) => aliases.find(({ about }) => about && shortLocationOf(about) === location))
            .find(Boolean)) ??
      aliases.find(({ name }) => name.toLowerCase() === offer.name.toLowerCase()) ??
      // One that was named in the URL.
      (offers.length === 1 && aliases.length === 1 && !aliases[0]?.about ? aliases[0] : undefined);
    if (!alias) {
      const names = aliases.map(({ name }) => name).join(', ');
      throw new SitemapperError(
        'settings',
        `None of the WebAPI's databases (${names}) is known to be ${wanted}. Set up one at a time, with --database and ?database=alias in the URL.`,
      );
    }
    // An alias has its dataset built in. An .inf still decides where it was the one to do so.
    return { ...offer, source: alias.source, location: areAliases ? undefined : offer.location };
  });
}

function shortLocationOf(location: string): string {
  return location
    .replace(/^.*[\\/+]/, '')
    .replace(/\.inf(?=>|$)/i, '')
    .toLowerCase();
}
