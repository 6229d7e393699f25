import { SitemapperError } from '../platform/errors.js';
import { escapeControls } from '../platform/escape.js';
import { pause } from '../platform/timers.js';
import { counted, suggest } from '../platform/wording.js';
import type { RefreshOptions } from '../refresh/plan.js';
import { Refresher } from '../refresh/refresher.js';
import type { Report } from '../refresh/report.js';
import { loadSettings } from '../settings/load.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { type Context, createProgress, EXIT, loadOptionsOf, type SettingsFlags } from './shared.js';

type RefreshCommandOptions = SettingsFlags & { full?: boolean; accept?: boolean; hold?: string };

const LOCK_RETRY_MS = 200;

/** Brings the catalogues up to date. The exit status is 1 if one failed or needs a decision. */
export async function refresh(
  context: Context,
  name: string | undefined,
  { full, accept, hold, ...flags }: RefreshCommandOptions,
): Promise<number> {
  const { console } = context;
  if (hold !== undefined && !(accept && /^[0-9a-f]{8}$/.test(hold)))
    throw new SitemapperError(
      'settings',
      'Give --hold with --accept, and with the id from the message about the hold.',
    );
  const { settings, warnings } = await loadSettings(loadOptionsOf(context, flags));
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  const chosen = settings.databases.filter(
    (database) => name === undefined || database.name.toLowerCase() === name.toLowerCase(),
  );
  if (name !== undefined && chosen.length === 0) {
    const names = settings.databases.map((database) => database.name);
    throw new SitemapperError('settings', `${flags.config} has no database named ${name}.`, suggest(name, names));
  }

  let status = EXIT.ok;
  for (const database of chosen) {
    const report = await refreshInTurn(context, database, settings, {
      full,
      accept: hold ?? accept,
      verify: full,
      keepLayout: true,
    });
    const about = (line: string): string => `${database.name}: ${escapeControls(line)}`;
    for (const note of [...report.notes, ...report.events]) console.log(about(note));
    for (const warning of report.warnings) console.error(`Warning: ${about(warning)}`);
    for (const problem of report.problems) console.error(about(problem));
    if (report.problems.length > 0) status = EXIT.failed;
  }
  return status;
}

async function refreshInTurn(
  context: Context,
  database: DatabaseSettings,
  settings: Settings,
  options: RefreshOptions,
): Promise<Report> {
  const refresher = new Refresher(database, settings);
  const progress = createProgress(context);
  const onProgress = (count: number): void => progress.show(`${database.name}: ${counted(count, 'record')} read`);
  try {
    for (let isFirst = true; ; isFirst = false) {
      const report = await refresher.run({ ...options, onProgress });
      if (report) return report;
      if (isFirst) context.console.error(`${database.name}: waiting for another refresh to end.`);
      await pause(LOCK_RETRY_MS);
    }
  } finally {
    progress.clear();
    await refresher.close();
  }
}
