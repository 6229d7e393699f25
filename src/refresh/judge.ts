import { describeRecord } from '../axiell/captions.js';
import { ownContent, reasonToWithhold } from '../axiell/fields.js';
import { hasFieldAnywhere, imagesIn } from '../axiell/image-fields.js';
import { OBJECT_NUMBER, objectNumberIn, ruleContent } from '../axiell/parents.js';
import type { AdlibRecord, XmlElement } from '../axiell/record.js';
import { firstValueIn } from '../axiell/shown-values.js';
import { type Entry, GuardResult, type Kept, type Summary } from '../catalogue/entry.js';
import { toCardRow } from '../catalogue/filing.js';
import type { Guard, Subject } from '../catalogue/history.js';
import { keyOfNumber } from '../catalogue/object-numbers.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import type { Totals } from '../catalogue/state.js';
import { addressFieldsOf, addressOf } from '../domain/addressing.js';
import { keyOfName } from '../domain/ancestry.js';
import type { Day } from '../domain/calendar.js';
import type { CardPlan } from '../domain/cards.js';
import { createTimeReader } from '../domain/dates.js';
import { apartFrom, type ImageChoice, imageFieldsOf, MAX_IMAGES, toImage } from '../domain/images.js';
import { inRanges } from '../domain/ranges.js';
import {
  type ContentOf,
  excludes,
  type FieldContent,
  fieldsOf,
  lastDayOfVerdict,
  movingBoundsOf,
  outcomeOf,
  parentRuleOf,
  type Rule,
  withholdingRule,
} from '../domain/rules.js';
import { digestOf } from '../platform/fingerprint.js';
import { groupBy } from '../platform/group-by.js';
import { shortened } from '../platform/wording.js';
import { exportPathOf, isFetchedLive } from '../settings/source-settings.js';
import { guardsOf } from './gate/guards.js';
import type { Criteria, Plan } from './plan.js';
import { cardPlanOf, keepsLabels } from './selection.js';

const LONGEST_LABEL = 100;

interface Picture {
  image: string;
  contentOf: ContentOf;
}

export function stampOf({ modification }: AdlibRecord): number {
  return modification ? digestOf(modification) : 0;
}

/** Says what the rules make of a record. It knows nothing of the catalogue, or of any other record. */
export class Judge {
  readonly guards: Guard[];
  private readonly recordGuards: Guard[];
  private readonly fields: string[];
  private readonly parentField?: string;
  private readonly countedFields: string[];
  private readonly movingBounds: Record<Subject, ReturnType<typeof movingBoundsOf>>;
  private readonly cardPlan?: CardPlan;
  private readonly isLive: boolean;
  private readonly isExport: boolean;
  private readonly readTime: ReturnType<typeof createTimeReader>;

  /** `see` is called with the content of each rule's field, for the warnings about rules. */
  constructor(
    private readonly plan: Plan,
    private readonly see: (field: string, content: FieldContent) => void,
  ) {
    const { publish, source, timeZone } = plan.database;
    this.guards = guardsOf(plan);
    this.recordGuards = this.guards.filter(({ of }) => of === 'records');
    this.fields = judgedFieldsOf(plan);
    this.parentField = parentRuleOf(publish)?.field;
    this.countedFields = countedFieldsOf(plan);
    this.movingBounds = {
      records: movingBoundsOf(publish),
      pictures: movingBoundsOf(plan.layout.summary?.images?.rules),
    };
    this.cardPlan = cardPlanOf(plan.database, plan.layout);
    this.isLive = isFetchedLive(source);
    this.isExport = exportPathOf(source) !== undefined;
    this.readTime = createTimeReader(timeZone, plan.now());
  }

  entryOf(record: AdlibRecord, priref: number): Entry | Kept {
    const { ranges, layout, database, today, secret } = this.plan;
    const { element, modification, isRestricted } = record;
    // An export is always read whole, so nothing is compared with its stamps.
    const stamp = this.isExport ? 0 : stampOf(record);
    const time = modification === undefined ? undefined : this.readTime(modification);
    const modified = time?.milliseconds;
    const objectNumber = objectNumberIn(element);
    const numberKey = objectNumber === undefined ? undefined : keyOfNumber(secret, objectNumber);
    const nameKey = this.parentField && objectNumber !== undefined ? keyOfName(objectNumber) : undefined;
    if (!inRanges(ranges, priref))
      return { priref, status: OUT_OF_RANGE, stamp, filledFields: 0, modified, nameKey, numberKey };
    if (record.isUnreadable) return { priref, status: 'kept' };
    if (record.isDeleted)
      return { priref, status: WITHHELD, reason: 'deleted', stamp, filledFields: 0, modified, numberKey };

    const contents = new Map(this.fields.map((field) => [field, ruleContent(element, field, database.publish)]));
    for (const [field, content] of contents) this.see(field, content);
    const contentOf: ContentOf = (field) => contents.get(field) as FieldContent;
    const filledFields = toFilledBits(this.countedFields, (name) =>
      name === RESTRICTED ? isRestricted : (contents.get(name)?.isFilled ?? hasFieldAnywhere(element, name)),
    );
    const ofRights = isRestricted ? GuardResult.Withholds : GuardResult.Empty;
    const guardResults = this.recordGuards
      .map(({ rule }) => (rule ? resultOf(rule, contentOf, today) : ofRights))
      .join('');
    const reason = reasonToWithhold(record, database.publish, today, contentOf);
    const validUntil = this.validUntil('records', [contentOf]);
    const entry: Entry = {
      priref,
      status: WITHHELD,
      reason,
      stamp,
      filledFields,
      modified,
      guardResults,
      validUntil,
      numberKey,
    };
    if (this.parentField !== undefined) {
      entry.nameKey = nameKey;
      entry.parents = contentOf(this.parentField).values.join(' ') || undefined;
    }
    if (reason) return entry;

    const { addressing } = layout;
    const address =
      addressing && addressOf(addressing, priref, (field, language) => firstValueIn(element, field, language));
    if (addressing && !addressing.fallbacks && address === undefined) return { ...entry, reason: 'no address' };

    // A live source's listing has only a few fields, so there it is the date that tells of a change.
    const content = {
      digest: this.isLive ? stamp : digestOf(record.xml),
      lastmod: time?.lastmod,
      xml: layout.keepsXml ? record.xml : undefined,
      address,
      label: keepsLabels(database, layout) ? labelOf(element, database.versions[0].language) : undefined,
    };
    const summary = layout.summary && !this.isLive ? this.summarise(record, priref) : undefined;
    if (summary?.validUntil !== undefined) entry.validUntil = Math.min(summary.validUntil, validUntil ?? Infinity);
    return Object.assign(entry, { status: PUBLIC, content, summary });
  }

  /** For a record that was fetched for its title and pictures alone. */
  summaryOf(record: AdlibRecord, priref: number): Kept {
    const fields = imageFieldsOf(this.plan.layout.summary?.images);
    const filledFields = toFilledBits(fields, (field) => hasFieldAnywhere(record.element, field));
    return { priref, status: 'kept', summary: { ...this.summarise(record, priref), filledFields } };
  }

  private summarise({ element, isRestricted }: AdlibRecord, priref: number): Summary {
    const { layout, today } = this.plan;
    const choice = layout.summary?.images;
    const described = this.cardPlan && describeRecord(element, this.cardPlan);
    const title = described?.heading ?? '';
    const card = described && toCardRow(priref, described.card, described.words);
    // In SQL, a linked media record that may not be read restricts the whole answer.
    if (!choice || isRestricted) return { title, card, images: [], filledFields: 0 };

    const pictures = this.picturesIn(element, choice);
    const allowed = new Set<string>();
    const withheld: string[] = [];
    for (const { image, contentOf } of pictures) {
      if (withholdingRule(choice.rules, contentOf, today)) withheld.push(image);
      else allowed.add(image);
    }
    // Two paths can end in one name, and then it may lead to the withheld file.
    const images = apartFrom(withheld, [...allowed]).slice(0, MAX_IMAGES);
    const validUntil = this.validUntil(
      'pictures',
      pictures.map(({ contentOf }) => contentOf),
    );
    return {
      title,
      card,
      images,
      filledFields: 0,
      validUntil,
      pictures: resultsByPicture(choice.rules.exclude, pictures, today),
    };
  }

  private validUntil(subject: Subject, contents: ContentOf[]): Day | undefined {
    const bounds = this.movingBounds[subject];
    if (bounds.length === 0) return undefined;
    const lastDay = Math.min(...contents.map((contentOf) => lastDayOfVerdict(bounds, contentOf, this.plan.today)));
    return lastDay === Infinity ? undefined : lastDay;
  }

  private picturesIn(record: XmlElement, choice: ImageChoice): Picture[] {
    const fields = fieldsOf(choice.rules);
    return imagesIn(record, choice.field).flatMap(({ value, contentOf: ofPicture }) => {
      const image = toImage(value, choice);
      if (image === undefined) return [];
      const contents = new Map(
        fields.map((field) => [
          field,
          choice.recordFields.includes(field) ? ownContent(record, field) : ofPicture(field),
        ]),
      );
      for (const [field, content] of contents) this.see(field, content);
      return { image, contentOf: (field: string) => contents.get(field) as FieldContent };
    });
  }
}

function labelOf(record: XmlElement, language: string): string | undefined {
  const title = firstValueIn(record, 'title', language);
  return title && shortened(title, LONGEST_LABEL);
}

function resultOf(rule: Rule, contentOf: ContentOf, today: Day): GuardResult {
  const outcome = outcomeOf(rule, contentOf(rule.field), today);
  return excludes(outcome) ? GuardResult.Withholds : outcome === 'lacks' ? GuardResult.Empty : GuardResult.OtherValue;
}

function resultsByPicture(rules: Rule[], pictures: Picture[], today: Day): Summary['pictures'] {
  if (rules.length === 0 || pictures.length === 0) return undefined;
  const together = (some: Picture[]): string =>
    rules
      .map((rule) => some.map(({ contentOf }) => resultOf(rule, contentOf, today)))
      .map(
        (found) =>
          [GuardResult.Withholds, GuardResult.Empty].find((each) => found.includes(each)) ?? GuardResult.OtherValue,
      )
      .join('');
  const byName = [...groupBy(pictures, ({ image }) => digestOf(image))].map(([digest, same]) => [
    digest,
    together(same),
  ]);
  // Format 2 knew only that some picture of a record was withheld, and its exclusion has the key 0. The result under
  // that key keeps the exclusion if the field is empty, and otherwise removes it, since each picture now has its own.
  return {
    ...Object.fromEntries(byName),
    0: together(pictures).replaceAll(GuardResult.Withholds, GuardResult.OtherValue),
  };
}

/** Counted like a field, which is filled in each record that Axiell's record rights withhold. */
export const RESTRICTED = 'record rights';
// Each is a bit of one integer.
const MAX_COUNTED_FIELDS = 50;

/** The fields that decide on a record, and that a listing therefore has to show. */
export function judgedFieldsOf({ database: { publish }, layout }: Criteria): string[] {
  const forChildren = parentRuleOf(publish) ? [OBJECT_NUMBER] : [];
  return [...new Set([...fieldsOf(publish), ...forChildren, ...addressFieldsOf(layout.addressing)])];
}

/** The fields of which the catalogue notes, for each record, whether they are filled. */
export function countedFieldsOf(criteria: Criteria): string[] {
  const names = [RESTRICTED, ...judgedFieldsOf(criteria), ...countedImageFields(criteria)];
  return [...new Set(names)].slice(0, MAX_COUNTED_FIELDS);
}

/** A live source's listings do not have them, so there they are counted in the summaries. */
function countedImageFields({ database, layout }: Criteria): string[] {
  return isFetchedLive(database.source) ? [] : imageFieldsOf(layout.summary?.images);
}

export function isInNoRecord(field: string, criteria: Criteria, { filled }: Totals): boolean {
  return filled[countedFieldsOf(criteria).indexOf(field)] === 0;
}

export function toFilledBits(names: string[], isFilled: (name: string) => boolean | undefined): number {
  return names.reduce((sum, name, bit) => (isFilled(name) ? sum + 2 ** bit : sum), 0);
}

/** Of a field that is not counted nothing is known, so it is taken to have been filled. */
export function wasFilled(filledFields: number, criteria: Criteria, field: string): boolean {
  const bit = countedFieldsOf(criteria).indexOf(field);
  return bit < 0 || Math.floor(filledFields / 2 ** bit) % 2 === 1;
}
