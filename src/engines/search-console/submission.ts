import { indexUrl } from '../../domain/links.js';
import { hasCode, messageOf } from '../../platform/errors.js';
import { counted } from '../../platform/wording.js';
import type { Settings } from '../../settings/settings.js';
import { type SearchConsoleApi, type SitemapStatus, timeIn } from './api.js';
import { announced, type Properties } from './properties.js';

/** What Google says of an index that has been submitted. */
interface SitemapReport {
  submittedAt?: number;
  readAt?: number;
  isPending: boolean;
  errors: number;
  warnings: number;
  urls?: number;
}

/** One database's index at Google. */
export interface Submission {
  name: string;
  url: string;
  property?: string;
  /** Absent until it has been submitted. */
  report?: SitemapReport;
  /** With its cure. */
  failure?: string;
}

const JUST_SUBMITTED: SitemapStatus = { isPending: true };

/**
 * Asks what Google has made of each announced index, after submitting it if told to. A refusal of one index is
 * returned as its `failure`; any other error is thrown.
 */
export async function reviewIndexes(
  api: SearchConsoleApi,
  properties: Properties,
  settings: Settings,
  { submits }: { submits: boolean },
): Promise<Submission[]> {
  const submissions = announced(settings).map(
    ({ name }): Submission => ({ name, url: indexUrl(settings.publicUrl, name) }),
  );
  for (const submission of submissions) {
    const { url } = submission;
    try {
      const property = submits ? properties.toSubmit(url) : properties.toRead(url);
      submission.property = property;
      if (submits) await api.submit(property, url);
      const status = (await api.sitemap(property, url)) ?? (submits ? JUST_SUBMITTED : undefined);
      submission.report = status && reportOf(status);
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      submission.failure = messageOf(error);
    }
  }
  return submissions;
}

function reportOf(status: SitemapStatus): SitemapReport {
  const { lastSubmitted, lastDownloaded, isPending = false, errors = 0, warnings = 0, contents = [] } = status;
  const pages = contents.find(({ type }) => type?.toLowerCase() === 'web')?.submitted;
  return {
    submittedAt: timeIn(lastSubmitted),
    readAt: timeIn(lastDownloaded),
    isPending,
    errors: Number(errors),
    warnings: Number(warnings),
    urls: pages === undefined ? undefined : Number(pages),
  };
}

export function describeReport({ readAt, isPending, urls, errors }: SitemapReport): string {
  if (readAt === undefined)
    return errors > 0
      ? 'Google has not been able to read it.'
      : 'Google has yet to read it, which can take a few days.';
  const found = urls === undefined ? '' : `, and found ${counted(urls, 'URL')}`;
  const again = isPending ? ' It is going to read it again.' : '';
  return `Google last read it on ${new Date(readAt).toISOString().slice(0, 10)}${found}.${again}`;
}

/** Google's API gives only their number. Undefined if there are none. */
export function describeFaults({ url, report }: Submission): string | undefined {
  if (!report || report.errors + report.warnings === 0) return undefined;
  return `Google reports ${counted(report.errors, 'error')} and ${counted(report.warnings, 'warning')} in ${url}. Read them under Sitemaps in Search Console, or look for them with: sitemapper audit ${url}`;
}
