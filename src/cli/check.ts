import { type CheckReport, checkSetUp } from '../commands/check/check.js';
import type { Finding } from '../commands/check/finding.js';
import { hasCode, messageOf } from '../platform/errors.js';
import { counted } from '../platform/wording.js';
import { loadSettings } from '../settings/load.js';
import { loadOptionsOf, type SettingsFlags } from './options.js';
import { createProgress, print } from './terminal.js';

export interface CheckCommandOptions extends SettingsFlags {
  against?: string[];
  json?: boolean;
}

const LABELS = { ok: 'ok', note: 'note', warning: 'WARNING', problem: 'PROBLEM' };
const INDENT = ' '.repeat('  WARNING  '.length);

/** The exit status is 1 if there is a problem. */
export async function check({ against = [], json, ...flags }: CheckCommandOptions): Promise<void> {
  // Only an exit of our own removes the temporary catalogue.
  process.once('SIGINT', () => process.exit(1));
  const progress = createProgress();
  try {
    const loaded = await loadSettings(loadOptionsOf(flags));
    const onProgress = (name: string, count: number): void =>
      progress.show(`${name}: ${counted(count, 'record')} read`);
    const report = await checkSetUp(loaded, { against, onProgress }).finally(progress.clear);
    if (!report.ok) process.exitCode = 1;
    if (json) printJson(report);
    else print(describe(flags.config, report));
  } catch (error) {
    if (json && hasCode(error, 'settings')) {
      const findings = messageOf(error)
        .split('\n')
        .map((message): Finding => ({ level: 'problem', topic: 'settings', message }));
      printJson({ ok: false, findings, databases: [], submit: [] });
    }
    throw error;
  }
}

function printJson(report: CheckReport): void {
  console.log(JSON.stringify(report, undefined, 2));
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
