import { USUAL_PARENT_LINKS } from '../axiell/parents.js';
import { dayAt, dayOfBound, lagOf } from '../domain/calendar.js';
import { movingBoundsOf, type PublishRules, type Rule } from '../domain/rules.js';
import { type Spot, withSpots } from './problems.js';
import type { WrittenDatabase, WrittenRule } from './schema.js';

// Anything in doubt here is an error: a rule that is misread publishes private records.

const END_OF_CLOSURE = /clos|embargo|restrict|sperr|gesloten/i;

export function resolvePublish({ Publish }: WrittenDatabase, spot: Spot): PublishRules {
  if (!Publish) return { require: [], exclude: [] };
  const hasRules = Publish.Require.length + Publish.Exclude.length > 0 || Publish.RequireParent !== undefined;
  if (Publish.all && hasRules) spot.error('says all="true" and has rules too. Remove one or the other.');
  if (!Publish.all && !hasRules)
    spot.error('has no rules. Add <Require field="…"/> or <Exclude field="…"/>, or write all="true".');
  for (const [{ field, before, notBefore }, rule] of withSpots(Publish, spot, 'Exclude')) {
    if (before === 'today' && !notBefore && END_OF_CLOSURE.test(field))
      rule.warn(
        `withholds the records whose ${field} has passed, and publishes the others. For a closure, write notBefore="today".`,
      );
  }
  const { require, exclude } = resolveRules(Publish, spot);
  return { require, exclude: Publish.RequireParent ? [...exclude, parentRule(Publish.RequireParent)] : exclude };
}

function parentRule({ field, priref }: { field?: string; priref?: string }): Rule {
  const links = field ? [field] : priref ? [] : USUAL_PARENT_LINKS;
  const prirefs = priref ? [priref] : links.map((link) => `${link}.lref`);
  return { field: `a parent in ${[...links, ...(priref ? [priref] : [])].join(' or ')}`, parentIn: { links, prirefs } };
}

export function resolveRules(written: Record<'Require' | 'Exclude', WrittenRule[]>, spot: Spot): PublishRules {
  const oneForEachValue = (rule: Rule): Rule[] =>
    rule.oneOf?.map((equals) => ({ field: rule.field, equals })) ?? [rule];
  return {
    require: withSpots(written, spot, 'Require').map(resolveRule),
    exclude: withSpots(written, spot, 'Exclude').map(resolveRule).flatMap(oneForEachValue),
  };
}

function resolveRule([written, spot]: [WrittenRule, Spot]): Rule {
  const { field, equals, startsWith, before, notBefore } = written;
  for (const [{ text }, value] of withSpots(written, spot, 'Value'))
    if (text === undefined && !value.isWrong)
      value.error('is empty, and an empty field matches no rule. Give a value.');
  const values = [...new Set([equals, ...written.Value.map(({ text }) => text)])].filter(
    (value) => value !== undefined,
  );
  if ([values[0], startsWith, before ?? notBefore].filter(Boolean).length > 1)
    spot.error('has more than one of values, startsWith and dates. Write a rule for each.');
  const today = dayAt(Date.now());
  // A fixed date is not compared with a moving one: they cross in time, and the settings would then stop loading.
  const areAlike = before && notBefore && typeof lagOf(before) === typeof lagOf(notBefore);
  if (areAlike && dayOfBound(before, today) <= dayOfBound(notBefore, today))
    spot.error(`matches no date, since none is both before ${before} and not before ${notBefore}. Swap the two.`);
  return values.length > 1 ? { field, oneOf: values } : { field, equals: values[0], startsWith, before, notBefore };
}

export function warnOfUnknownZone(ruleSets: (PublishRules | undefined)[], database: Spot): void {
  if (ruleSets.flatMap(movingBoundsOf).length > 0)
    database.warn('has a rule that goes by the day, which changes at midnight UTC until you give a <TimeZone>.');
}
