import { UNLIKELY_PRIREF } from '../../domain/limits.js';
import { linkTo } from '../../domain/links.js';
import { PLACEHOLDER } from '../../domain/record-links.js';
import { counted } from '../../platform/wording.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { spreadOf } from '../../sources/samples.js';
import { describeFetched, type Fetcher, isOk, redirectOf } from '../crawl/fetcher.js';
import { directivesOf } from '../crawl/page-directives.js';
import { about, type Finding } from './finding.js';
import type { Trial } from './trial-load.js';

const { ok, note, warning, problem } = about('links');
const TRIED_RECORDS = 3;

/** Asks for the pages of a few public records. */
export async function checkLinks(
  database: DatabaseSettings,
  { catalogue, numbers }: Trial,
  fetcher: Fetcher,
): Promise<Finding[]> {
  const { deepLink, isDeepLinkOurs } = database;
  const urls = [
    ...spreadOf(numbers, TRIED_RECORDS).flatMap((priref) => catalogue.urlsOf(database, priref).slice(0, 1)),
    ...catalogue.urlsOf(database, numbers[0] ?? 1).slice(1),
  ];
  for (const url of urls) {
    const fetched = await fetcher.get(url);
    const outcome = `${url} ${describeFetched(fetched)}.`;
    if (isOk(fetched)) {
      const { isNoindex, foreignCanonical } = directivesOf(fetched);
      if (isNoindex)
        return [
          problem(
            `${url} is marked noindex, so search engines will not show it. Have the mark removed, or list other pages.`,
          ),
        ];
      if (foreignCanonical)
        return [warning(`${url} names ${foreignCanonical} as its true address. Use that form in <RedirectUrl>.`)];
    } else if (isDeepLinkOurs) {
      return [
        note(
          `${outcome} That is to be expected until the service runs and your web server passes requests on. Then run sitemapper audit.`,
        ),
      ];
    } else if ('failure' in fetched) {
      return [warning(`${outcome} Open it in a browser: this machine may just be unable to reach that site.`)];
    } else {
      const target = redirectOf(fetched);
      return [
        target
          ? warning(`${url} redirects to ${target}. Give <RedirectUrl> the form of the final address.`)
          : problem(`${outcome} Compare <RedirectUrl> with the address of a record in your browser.`),
      ];
    }
  }
  const missing = linkTo(deepLink, UNLIKELY_PRIREF).replace(PLACEHOLDER, 'no-such-record');
  const probe = await fetcher.get(missing);
  if (isOk(probe) && !directivesOf(probe).isNoindex)
    return [
      warning(
        `${missing} answers 200 too, though there is no such record. Open ${urls[0]} to see that it is the right one; and removed records will linger in search.`,
      ),
    ];
  return [ok(`Tried ${counted(urls.length, 'deep link')}, such as ${urls[0]}, and each answers.`)];
}
