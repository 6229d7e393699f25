import { SitemapperError } from '../../platform/errors.js';
import type { Dialogue, Offer } from './plan.js';
import type { Server } from './servers.js';

/** Gives databases that are known by their .inf the WebAPI as their source. */
export async function withWebApi(
  offers: Offer[],
  server: Server,
  areAliases: boolean,
  dialogue: Dialogue,
): Promise<Offer[]> {
  const aliases = await server.databases(areAliases ? offers.map(({ name }) => name) : []);
  return offers.map((offer) => {
    const wanted = shortLocationOf(offer.location ?? '');
    const named = aliases.filter(({ name }) => name.toLowerCase() === offer.name.toLowerCase());
    const at = (location?: string): Offer[] =>
      aliases.filter(({ about }) => about && shortLocationOf(about) === location);
    const fitting = [at(wanted), at(wanted.split('>')[0])];
    // Aliases of one database can differ in what they let through, so none is picked at random.
    const [alias, rival] =
      [
        named.filter((each) => !each.about || fitting.flat().includes(each)),
        ...fitting,
        offers.length === 1 ? aliases.filter(({ about }) => !about) : [],
        named,
      ].find(({ length }) => length > 0) ?? [];
    if (!alias || rival) {
      const names = aliases.map(({ name }) => name).join(', ');
      throw new SitemapperError(
        'settings',
        `It is not clear which of the WebAPI's databases (${names}) is ${offer.name}. Set up one at a time, with --database and ?database=alias in the URL.`,
      );
    }
    dialogue.tell(`${offer.name}: read from ${alias.name} in the WebAPI.`);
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
