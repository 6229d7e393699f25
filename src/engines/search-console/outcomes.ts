import type { Inspection } from '../../catalogue/inspections.js';
import { shortened } from '../../platform/wording.js';
import { type IndexStatus, timeIn } from './api.js';

interface Meaning {
  label: string;
  cure: string;
  /** Google came for the page, and did not get it or may not use it. */
  isFault?: true;
}

/** What Google can have made of a page. The names are stored, and are labels in the metrics. */
export const OUTCOMES = {
  indexed: { label: 'In Google', cure: '' },
  unknown: {
    label: 'Not known to Google',
    cure: 'Submit the sitemap, and see that Google has read it. After that it takes days or weeks.',
  },
  discovered: {
    label: 'Known, but not fetched yet',
    cure: 'Google takes a large site slowly. Links from your main site to the lists speed it up, and so do quick answers.',
  },
  crawled: {
    label: 'Fetched, but left out',
    cure: 'Google judged the page too thin, or too like others. Run sitemapper check to see which pages are, and which fields could be shown.',
  },
  other_canonical: {
    label: 'Google chose another page as canonical',
    cure: "If that is the same record's page elsewhere, list that one in RedirectUrl. If it is another record's, show more of what sets the two apart.",
  },
  soft_404: {
    label: 'Taken for an empty or error page',
    cure: 'The page shows next to nothing, or only with scripts. Show more of the record.',
  },
  server_error: {
    label: 'Google failed to fetch it: server error',
    cure: 'The page answered 5xx or not at all. Look for an outage or a hold at the time of the visit. Google tries again by itself.',
    isFault: true,
  },
  not_found: {
    label: 'Google failed to fetch it: not found',
    cure: 'Open the page. If it is not there, mend the deep link or the rules of your web server. If it is, the record was not public when Google came.',
    isFault: true,
  },
  refused: {
    label: 'Google failed to fetch it: access refused',
    cure: 'A login, a firewall or a challenge page keeps Googlebot out. Let it through.',
    isFault: true,
  },
  fetch_failed: {
    label: 'Google failed to fetch it',
    cure: 'Try the page with the live test under URL inspection in Search Console.',
    isFault: true,
  },
  redirect: {
    label: 'The page redirects',
    cure: 'Make the deep link the address at which the redirects end, with its https, www and closing slash.',
    isFault: true,
  },
  robots_txt: {
    label: 'Closed by robots.txt',
    cure: 'Run sitemapper check, which names the line that closes it.',
    isFault: true,
  },
  noindex: {
    label: 'Marked noindex',
    cure: "Take noindex out of the page's robots tag and its X-Robots-Tag header.",
    isFault: true,
  },
  other: { label: 'Left out for another reason', cure: 'Look the page up under URL inspection in Search Console.' },
} as const satisfies Record<string, Meaning>;

type Outcome = keyof typeof OUTCOMES;

const BY_STATE = new Map<string | undefined, Outcome>([
  ['DISALLOWED', 'robots_txt'],
  ['BLOCKED_ROBOTS_TXT', 'robots_txt'],
  ['BLOCKED_BY_ROBOTS_TXT', 'robots_txt'],
  ['BLOCKED_BY_META_TAG', 'noindex'],
  ['BLOCKED_BY_HTTP_HEADER', 'noindex'],
  ['SOFT_404', 'soft_404'],
  ['NOT_FOUND', 'not_found'],
  ['SERVER_ERROR', 'server_error'],
  ['ACCESS_DENIED', 'refused'],
  ['ACCESS_FORBIDDEN', 'refused'],
  ['BLOCKED_4XX', 'refused'],
  ['REDIRECT_ERROR', 'redirect'],
  ['INTERNAL_CRAWL_ERROR', 'fetch_failed'],
  ['INVALID_URL', 'fetch_failed'],
]);

// Google has no code for these, and may reword them. Then they are `other`, and shown in its own words.
const BY_WORDS: [RegExp, Outcome][] = [
  [/redirect/i, 'redirect'],
  [/canonical/i, 'other_canonical'],
  [/^crawled/i, 'crawled'],
  [/^discovered/i, 'discovered'],
  [/unknown/i, 'unknown'],
];

const LONGEST_WORDS = 200;

export function meaningOf(outcome: string): Meaning {
  return OUTCOMES[outcome as Outcome] ?? OUTCOMES.other;
}

export function inspectionOf(url: string, status: IndexStatus): Inspection {
  const { coverageState, googleCanonical, lastCrawlTime } = status;
  const canonical = googleCanonical === url ? undefined : googleCanonical;
  return {
    outcome: outcomeOf(status, canonical),
    words: coverageState === undefined ? null : shortened(coverageState, LONGEST_WORDS),
    canonical: canonical || null,
    crawledAt: timeIn(lastCrawlTime) ?? null,
  };
}

function outcomeOf(status: IndexStatus, otherCanonical: string | undefined): Outcome {
  const { verdict, robotsTxtState, pageFetchState, indexingState, coverageState = '' } = status;
  // PARTIAL is for a page that is indexed with a warning.
  if (verdict === 'PASS' || verdict === 'PARTIAL') return 'indexed';
  const byState = [robotsTxtState, pageFetchState, indexingState].map((state) => BY_STATE.get(state)).find(Boolean);
  const byWords = BY_WORDS.find(([words]) => words.test(coverageState))?.[1];
  // A page that redirects has its target for a canonical.
  return byState ?? (otherCanonical && byWords !== 'redirect' ? 'other_canonical' : byWords) ?? 'other';
}
