import { type CheckReport, checkSetUp } from '../commands/check/check.js';
import type { Finding } from '../commands/check/finding.js';
import { hasCode, messageOf } from '../platform/errors.js';
import { counted } from '../platform/wording.js';
import { loadSettings } from '../settings/load.js';
import { type Context, createProgress, EXIT, loadOptionsOf, print, printJson, type SettingsFlags } from './shared.js';

interface CheckCommandOptions extends SettingsFlags {
  against?: string[];
  json?: boolean;
}

const LABELS = { ok: 'ok', note: 'note', warning: 'WARNING', problem: 'PROBLEM' };
const INDENT = ' '.repeat('  WARNING  '.length);

/** The exit status is 1 if there is a problem. */
export async function check(context: Context, { against = [], json, ...flags }: CheckCommandOptions): Promise<number> {
  // Only an exit of our own removes the temporary catalogue.
  context.process.on('SIGINT', () => process.exit(EXIT.failed));
  const progress = createProgress(context);
  try {
    const loaded = await loadSettings(loadOptionsOf(context, flags));
    const onProgress = (name: string, count: number): void =>
      progress.show(`${name}: ${counted(count, 'record')} read`);
    const report = await checkSetUp(loaded, {
      against,
      onProgress,
      createRenderer: context.background?.createRenderer,
    }).finally(progress.clear);
    if (json) printJson(context, report);
    else print(context, describe(flags.config, report));
    return report.ok ? EXIT.ok : EXIT.failed;
  } catch (error) {
    if (json && hasCode(error, 'settings')) {
      const findings = messageOf(error)
        .split('\n')
        .map((message): Finding => ({ level: 'problem', topic: 'settings', message }));
      printJson(context, { ok: false, findings, databases: [], submit: [] } satisfies CheckReport);
    }
    throw error;
  }
}

function describe(config: string, { findings, databases, submit }: CheckReport): string[] {
  const sections = [{ name: config, findings }, ...databases];
  const count = (level: Finding['level']): string =>
    counted(sections.flatMap((section) => section.findings).filter((finding) => finding.level === level).length, level);
  return [
    ...sections.flatMap((section) => [section.name, ...section.findings.flatMap(describeFinding), '']),
    `${count('problem')}, ${count('warning')}.`,
    ...(submit.length > 0
      ? ['', 'Once the service is live, submit to the search engines:', ...submit.map((url) => `  ${url}`)]
      : []),
  ];
}

function describeFinding({ level, message, details = [] }: Finding): string[] {
  return [`  ${LABELS[level]}`.padEnd(INDENT.length) + message, ...details.map((line) => INDENT + line)];
}
