import { ownContent, reasonToWithhold } from '../axiell/fields.js';
import { hasFieldAnywhere, imagesIn } from '../axiell/image-fields.js';
import type { AdlibRecord, XmlElement } from '../axiell/record.js';
import { ShownValues } from '../axiell/shown-values.js';
import { type Entry, Finding, type Kept, type Summary } from '../catalogue/entry.js';
import type { Guard } from '../catalogue/history.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import { createTimeReader } from '../domain/dates.js';
import { apartFrom, type ImageChoice, imageFieldsOf, MAX_IMAGES, toImage } from '../domain/images.js';
import { inRanges } from '../domain/ranges.js';
import { excludes, type FieldContent, fieldsOf, outcomeOf, type Rule, withholdingRule } from '../domain/rules.js';
import { digestOf } from '../platform/fingerprint.js';
import { groupBy } from '../platform/group-by.js';
import { shortened } from '../platform/wording.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { descriptorOf } from '../sources/descriptors.js';
import { guardsOf } from './gate/guards.js';
import type { Criteria, Plan } from './plan.js';

type ContentOf = (field: string) => FieldContent;

interface Picture {
  image: string;
  contentOf: ContentOf;
}

const MAX_TITLE_CHARACTERS = 200;

export function stampOf({ modification }: AdlibRecord): number {
  return modification ? digestOf(modification) : 0;
}

/** Says what the rules make of a record. It knows nothing of the catalogue, or of any other record. */
export class Judge {
  readonly guards: Guard[];
  private readonly recordGuards: Guard[];
  private readonly fields: string[];
  private readonly markNames: string[];
  private readonly isLive: boolean;
  private readonly isExport: boolean;
  private readonly readTime: ReturnType<typeof createTimeReader>;

  /** `see` is shown what the rules' fields hold. */
  constructor(
    private readonly plan: Plan,
    private readonly see: (field: string, content: FieldContent) => void,
  ) {
    const { publish, source, timeZone } = plan.database;
    this.guards = guardsOf(plan);
    this.recordGuards = this.guards.filter(({ of }) => of === 'records');
    this.fields = fieldsOf(publish);
    this.markNames = marksOf(plan);
    this.isLive = isFetchedLive(source);
    this.isExport = descriptorOf(source).exportPath !== undefined;
    this.readTime = createTimeReader(timeZone, plan.now());
  }

  entryOf(record: AdlibRecord, priref: number): Entry | Kept {
    const { ranges, presentation, database } = this.plan;
    const { element, modification, isRestricted } = record;
    // An export is always read whole, so nothing is compared with its stamps.
    const stamp = this.isExport ? 0 : stampOf(record);
    const time = modification === undefined ? undefined : this.readTime(modification);
    const modified = time?.milliseconds;
    if (!inRanges(ranges, priref)) return { priref, status: OUT_OF_RANGE, stamp, marks: 0, modified };
    if (record.isUnreadable) return { priref, status: 'kept' };
    if (record.isDeleted) return { priref, status: WITHHELD, reason: 'deleted', stamp, marks: 0, modified };

    const contents = new Map(this.fields.map((field) => [field, ownContent(element, field)]));
    for (const [field, content] of contents) this.see(field, content);
    const contentOf: ContentOf = (field) => contents.get(field) as FieldContent;
    const marks = toMarks(this.markNames, (name) =>
      name === RESTRICTED ? isRestricted : (contents.get(name)?.isFilled ?? hasFieldAnywhere(element, name)),
    );
    const ofRights = isRestricted ? Finding.Withholds : Finding.Empty;
    const findings = this.recordGuards.map(({ rule }) => (rule ? findingOf(rule, contentOf) : ofRights)).join('');
    const reason = reasonToWithhold(record, database.publish, contentOf);
    if (reason) return { priref, status: WITHHELD, reason, stamp, marks, modified, findings };

    // A live source's listing has only a few fields, so there it is the date that tells of a change.
    const content = {
      digest: this.isLive ? stamp : digestOf(record.xml),
      lastmod: time?.lastmod,
      xml: presentation.keepsXml ? record.xml : undefined,
    };
    const summary = presentation.summary && !this.isLive ? this.summarise(record) : undefined;
    return { priref, status: PUBLIC, stamp, marks, modified, findings, content, summary };
  }

  /** For a record that was fetched for its title and pictures alone. */
  summaryOf(record: AdlibRecord, priref: number): Kept {
    const fields = imageFieldsOf(this.plan.presentation.summary?.images);
    const marks = toMarks(fields, (field) => hasFieldAnywhere(record.element, field));
    return { priref, status: 'kept', summary: { ...this.summarise(record), marks } };
  }

  private summarise({ element, isRestricted }: AdlibRecord): Summary {
    const { naming, images: choice } = this.plan.presentation.summary ?? {};
    const name = naming && new ShownValues(element, naming.fields, naming.language).name;
    const title = shortened(name?.text ?? '', MAX_TITLE_CHARACTERS);
    // In SQL, a linked media record that may not be read restricts the whole answer.
    if (!choice || isRestricted) return { title, images: [], marks: 0 };

    const pictures = this.picturesIn(element, choice);
    const allowed = new Set<string>();
    const withheld: string[] = [];
    for (const { image, contentOf } of pictures) {
      if (withholdingRule(choice.rules, contentOf)) withheld.push(image);
      else allowed.add(image);
    }
    // Two paths can end in one name, and then it may lead to the withheld file.
    const images = apartFrom(withheld, [...allowed]).slice(0, MAX_IMAGES);
    return { title, images, marks: 0, pictures: findingsByPicture(choice.rules.exclude, pictures) };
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

function findingOf(rule: Rule, contentOf: ContentOf): Finding {
  const outcome = outcomeOf(rule, contentOf(rule.field));
  return excludes(outcome) ? Finding.Withholds : outcome === 'lacks' ? Finding.Empty : Finding.OtherValue;
}

function findingsByPicture(rules: Rule[], pictures: Picture[]): Summary['pictures'] {
  if (rules.length === 0 || pictures.length === 0) return undefined;
  const together = (some: Picture[]): string =>
    rules
      .map((rule) => some.map(({ contentOf }) => findingOf(rule, contentOf)))
      .map((found) => [Finding.Withholds, Finding.Empty].find((each) => found.includes(each)) ?? Finding.OtherValue)
      .join('');
  const byName = [...groupBy(pictures, ({ image }) => digestOf(image))].map(([digest, same]) => [
    digest,
    together(same),
  ]);
  // A catalogue of an earlier format knows a record's pictures only as one, which gives way once they are told apart.
  return { ...Object.fromEntries(byName), 0: together(pictures).replaceAll(Finding.Withholds, Finding.OtherValue) };
}

/** The mark of a record that Axiell's record rights withhold. */
export const RESTRICTED = 'record rights';
// Marks are the bits of one integer.
const MAX_MARKS = 50;

/** What the catalogue keeps count of: the restricted records, and those in which each rule's field is filled. */
export function marksOf(criteria: Criteria): string[] {
  const names = [RESTRICTED, ...fieldsOf(criteria.database.publish), ...markedImageFields(criteria)];
  return [...new Set(names)].slice(0, MAX_MARKS);
}

/** A live source's listings do not have them, so there they are marked in the summaries. */
export function markedImageFields({ database, presentation }: Criteria): string[] {
  return isFetchedLive(database.source) ? [] : imageFieldsOf(presentation.summary?.images);
}

export function toMarks(names: string[], isMarked: (name: string) => boolean | undefined): number {
  return names.reduce((sum, name, bit) => (isMarked(name) ? sum + 2 ** bit : sum), 0);
}

/** A field that has no bit may be filled. */
export function hasMark(marks: number, criteria: Criteria, field: string): boolean {
  const bit = marksOf(criteria).indexOf(field);
  return bit < 0 || Math.floor(marks / 2 ** bit) % 2 === 1;
}
