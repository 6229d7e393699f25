import { ownContent } from '../adlib/fields.js';
import { hasFieldAnywhere, imagesIn } from '../adlib/image-fields.js';
import type { AdlibRecord, XmlElement } from '../adlib/record.js';
import { ShownValues } from '../adlib/shown-values.js';
import { reasonToWithhold } from '../adlib/verdict.js';
import { type Entry, Finding, type Kept, type Summary } from '../catalogue/entry.js';
import type { Guard } from '../catalogue/history.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import { createTimeReader } from '../model/dates.js';
import { digestOf } from '../model/fingerprint.js';
import { apartFrom, type ImageChoice, imageFieldsOf, MAX_IMAGES, toImage } from '../model/images.js';
import { excludes, type FieldContent, fieldsOf, outcomeOf, type Rule, withholdingRule } from '../model/publish.js';
import { inRanges } from '../model/ranges.js';
import { shortened } from '../model/wording.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { guardsOf } from './guards.js';
import { marksOf, RESTRICTED, toMarks } from './marks.js';
import type { Plan } from './plan.js';

type ContentOf = (field: string) => FieldContent;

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
    this.readTime = createTimeReader(timeZone, plan.now());
  }

  entryOf(record: AdlibRecord, priref: number): Entry | Kept {
    const { ranges, presentation, database } = this.plan;
    const { element, modification, isRestricted } = record;
    // An export is always read whole, so nothing is compared with its stamps.
    const stamp = database.source.type === 'file' ? 0 : stampOf(record);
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
    const ofRecord = this.recordGuards.map(({ rule }) => (rule ? findingOf(rule, [contentOf]) : ofRights)).join('');
    const reason = reasonToWithhold(record, database.publish, contentOf);
    if (reason) return { priref, status: WITHHELD, reason, stamp, marks, modified, findings: ofRecord };

    // A live source's listing has only a few fields, so there it is the date that tells of a change.
    const content = {
      digest: this.isLive ? stamp : digestOf(record.xml),
      lastmod: time?.lastmod,
      xml: presentation.keepsXml ? record.xml : undefined,
    };
    const { summary, ofPictures = '' } = presentation.summary && !this.isLive ? this.summarise(record) : {};
    return { priref, status: PUBLIC, stamp, marks, modified, findings: ofRecord + ofPictures, content, summary };
  }

  /** For a record that was fetched for its title and pictures alone. */
  summaryOf(record: AdlibRecord, priref: number): Kept {
    const { summary, ofPictures } = this.summarise(record);
    const fields = imageFieldsOf(this.plan.presentation.summary?.images);
    return {
      priref,
      status: 'kept',
      findings: Finding.NotJudged.repeat(this.recordGuards.length) + ofPictures,
      summary: { ...summary, marks: toMarks(fields, (field) => hasFieldAnywhere(record.element, field)) },
    };
  }

  private summarise({ element, isRestricted }: AdlibRecord): { summary: Summary; ofPictures: string } {
    const { naming, images: choice } = this.plan.presentation.summary ?? {};
    const name = naming && new ShownValues(element, naming.fields, naming.language).name;
    const title = shortened(name?.text ?? '', MAX_TITLE_CHARACTERS);
    // In SQL, a linked media record that may not be read restricts the whole answer.
    const pictures = choice && !isRestricted ? this.picturesIn(element, choice) : [];
    if (!choice || pictures.length === 0)
      return { summary: { title, images: [], excluded: 0, marks: 0 }, ofPictures: '' };

    const { exclude } = choice.rules;
    const withheld = pictures.filter(({ contentOf }) => withholdingRule(choice.rules, contentOf));
    const allowed = new Set(pictures.filter((picture) => !withheld.includes(picture)).map(({ image }) => image));
    // Two paths can end in one name, and then it may lead to the withheld file.
    const images = apartFrom(
      withheld.map(({ image }) => image),
      [...allowed],
    ).slice(0, MAX_IMAGES);
    const excluded = withheld.filter(({ contentOf }) => withholdingRule({ require: [], exclude }, contentOf)).length;
    const contents = pictures.map(({ contentOf }) => contentOf);
    return {
      summary: { title, images, excluded, marks: 0 },
      ofPictures: exclude.map((rule) => findingOf(rule, contents)).join(''),
    };
  }

  private picturesIn(record: XmlElement, choice: ImageChoice): { image: string; contentOf: ContentOf }[] {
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

/** For a record, or for all of its pictures together. */
function findingOf(rule: Rule, subjects: ContentOf[]): Finding {
  const outcomes = subjects.map((contentOf) => outcomeOf(rule, contentOf(rule.field)));
  if (outcomes.some(excludes)) return Finding.Withholds;
  return outcomes.includes('lacks') ? Finding.Empty : Finding.OtherValue;
}
