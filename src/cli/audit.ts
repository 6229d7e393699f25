import { type AuditCounts, auditSite } from '../commands/audit/audit.js';
import type { Finding } from '../commands/audit/findings.js';
import { normaliseUrl } from '../domain/links.js';
import { SitemapperError } from '../platform/errors.js';
import { counted, grouped } from '../platform/wording.js';
import { type Context, createProgress, EXIT, print, printJson } from './shared.js';

interface AuditCommandOptions {
  all?: boolean;
  sample: number;
  delay: number;
  timeout: number;
  strict?: boolean;
  json?: boolean;
}

/** The exit status is 1 if there is a problem. */
export async function audit(
  context: Context,
  given: string,
  { all, sample, delay, timeout, strict, json }: AuditCommandOptions,
): Promise<number> {
  const url = normaliseUrl(given);
  if (!url)
    throw new SitemapperError(
      'settings',
      'Give the full URL of a site or a sitemap, without a password, such as https://collection.example.org.',
    );
  const progress = createProgress(context);
  const report = await auditSite(url, {
    sample: all ? 'all' : sample,
    delayMs: delay,
    timeoutSeconds: timeout,
    onProgress: (counts) => progress.show(describeCounts(counts)),
  }).finally(progress.clear);

  const ok = report.findings.every(({ level }) => level === 'warning' && !strict);
  if (json) printJson(context, { ok, ...report });
  else print(context, describe(report));
  return ok ? EXIT.ok : EXIT.failed;
}

function describe(report: Awaited<ReturnType<typeof auditSite>>): string[] {
  const problems = report.findings.filter(({ level }) => level === 'problem').length;
  const warnings = report.findings.length - problems;
  return [
    ...report.findings.flatMap(describeFinding),
    `${describeCounts(report.counts)}${report.sitemaps.length > 0 ? ', from:' : '.'}`,
    ...report.sitemaps.map((sitemap) => `  ${sitemap}`),
    report.findings.length === 0
      ? 'Nothing is wrong.'
      : `${counted(problems, 'problem')}, ${counted(warnings, 'warning')}.`,
  ];
}

function describeCounts({ indexes, urlSets, urls, pages }: AuditCounts): string {
  return `Read ${counted(indexes + urlSets, 'sitemap')} with ${counted(urls, 'URL')}, and ${counted(pages, 'page')}`;
}

function describeFinding({ level, title, count, examples, cure }: Finding): string[] {
  return [
    `${level === 'problem' ? 'Problem' : 'Warning'}: ${title}`,
    ...examples.map(({ url, detail }) => `  ${url} ${detail}`),
    ...(count > examples.length ? [`  and ${grouped(count - examples.length)} more`] : []),
    `  ${cure}`,
    '',
  ];
}
