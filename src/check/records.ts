import { messageOf } from '../model/errors.js';
import { describeRules } from '../model/publish.js';
import { describeRanges, EVERY_NUMBER } from '../model/ranges.js';
import { counted } from '../model/wording.js';
import { readRanges } from '../refresh/ranges.js';
import type { Report } from '../refresh/report.js';
import { describeTotals } from '../refresh/report.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { describeSource, isFetchedLive } from '../settings/source-settings.js';
import { about, type Finding } from './finding.js';
import type { Trial } from './trial-load.js';

export async function checkRanges(database: DatabaseSettings): Promise<Finding[]> {
  const { ok, note, problem } = about('ranges');
  try {
    const { ranges, notes } = await readRanges(database);
    const found =
      ranges[0] === EVERY_NUMBER
        ? 'No datasets are known, so every record number counts.'
        : `Record numbers ${describeRanges(ranges)}.`;
    return [ok(found), ...notes.map((line) => note(line))];
  } catch (error) {
    return [problem(messageOf(error))];
  }
}

export function checkLoad(database: DatabaseSettings, report: Report | undefined, trial: Trial | undefined): Finding[] {
  const source = about('source');
  const problems = report?.problems.map((line) => source.problem(line)) ?? [];
  if (!trial) return problems;

  const records = about('records');
  const { totals } = trial.state.load;
  const { public: published, withheld, inSource } = totals;
  const counts = describeTotals(totals);
  const whyNone =
    inSource === 0
      ? 'Check what <Source> selects.'
      : withheld > 0
        ? 'Check the field and the value in <Publish>.'
        : 'Check the dataset in <Location>.';
  return [
    source.ok(`Read ${counted(inSource, 'record')} from ${describeSource(database.source)}.`),
    ...problems,
    published > 0
      ? records.ok(counts)
      : records.problem(`${counts} With no public record there is no sitemap. ${whyNone}`),
    ...(report?.warnings.map((line) => records.warning(line)) ?? []),
  ];
}

export function checkRules({ publish, source, location, datasets, saysWhatIsPublic }: DatabaseSettings): Finding {
  const { ok, warning, problem } = about('rules');
  const selection =
    (source.type === 'webapi' && source.search && `the search "${source.search}" finds it`) ||
    (source.type === 'oai' && source.set && `it is in the set ${source.set}`);
  const conditions = [...(selection ? [selection] : []), ...describeRules(publish)];
  if (conditions.length > 0) return ok(`A record is public if ${conditions.join(', and ')}.`);
  if (saysWhatIsPublic) return ok('Every record is public, as <Publish all="true"/> says.');
  const reach = location?.dataset || datasets.length > 0 ? 'in the ranges' : 'that the source gives';
  const message = `There is no rule or selection at all, so every record ${reach} is published. Add a rule, such as <Publish><Require field="publish_to_web"/></Publish>, or say that this is right with <Publish all="true"/>.`;
  // An export was chosen by somebody. A live database holds everything.
  return isFetchedLive(source) ? problem(message) : warning(message);
}
