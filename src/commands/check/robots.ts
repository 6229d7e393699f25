import { readFile } from 'node:fs/promises';
import { linkTo } from '../../domain/links.js';
import { planRobots } from '../../publish/robots/plan.js';
import { closedPathWarnings } from '../../publish/robots/rules.js';
import { updateRobots } from '../../publish/robots/update.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import { about, type Finding } from './finding.js';
import { whyNotWritable } from './storage.js';

const { ok, problem } = about('robots');

/** The robots.txt that the service would keep for a database, as it would be once updated. */
export async function checkRobotsFile(
  database: DatabaseSettings,
  settings: Settings,
  priref: number,
): Promise<Finding[]> {
  const { own, others } = planRobots({ ...settings, databases: [database] });
  const findings: Finding[] = [];
  for (const plan of [own, ...others]) {
    const reason = await whyNotWritable(plan.file, 'file');
    const recordExamples =
      plan.recordExamples.length > 0 ? database.versions.map(({ deepLink }) => linkTo(deepLink, priref)) : [];
    const closed = closedPathWarnings(
      { ...plan, recordExamples },
      updateRobots(await readFile(plan.file).catch(() => undefined), plan),
    );
    if (reason)
      findings.push(
        problem(
          `${plan.file} cannot be written (${reason}). Let the service write to it and its folder, or set <RobotsFile>.`,
        ),
      );
    else if (closed.length === 0)
      findings.push(ok(`${plan.file} can be written, and blocks nothing of this database.`));
    findings.push(...closed.map((line) => problem(line)));
  }
  return findings;
}
