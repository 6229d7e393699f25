import type { WantedPage } from '../publish/pages/record-page.js';
import type { Collection } from '../runtime/collection.js';
import { type Address, createLinkMatcher, parseAddress } from './address.js';

export interface Candidate extends WantedPage {
  database: Collection;
}

/** Finds the records that an address may stand for: databases for several datasets can share one deep link. */
export function createRecordFinder(databases: Collection[], base: string): (address: Address) => Candidate[] {
  const deepLinks = databases
    .filter(({ settings }) => settings.isDeepLinkOurs)
    .flatMap((database) =>
      database.settings.versions
        // ?id=7&lang=nl also has all that ?id=7 asks for.
        .toSorted((a, b) => parameterCountOf(b.deepLink) - parameterCountOf(a.deepLink))
        .map((version) => ({ database, version, match: createLinkMatcher(version.deepLink, base) })),
    );
  const detailsRoutes = databases.map((database) => ({
    database,
    version: database.settings.versions[0],
    match: createLinkMatcher([`/details/${database.settings.name}/`, ''], ''),
  }));
  const links = [...deepLinks, ...detailsRoutes];

  return (address) => {
    const found: Candidate[] = [];
    for (const { database, version, match } of links) {
      const priref = found.some((earlier) => earlier.database === database) ? undefined : match(address);
      if (priref !== undefined) found.push({ database, version, priref });
    }
    return found;
  };
}

function parameterCountOf(deepLink: string[]): number {
  return parseAddress(deepLink.join('1')).parameters.length;
}
