import { ownContent } from '../adlib/fields.js';
import { imagesIn } from '../adlib/image-fields.js';
import type { AdlibRecord, XmlElement } from '../adlib/record.js';
import { ShownValues } from '../adlib/shown-values.js';
import type { Summary } from '../catalogue/entry.js';
import type { SummaryPlan } from '../catalogue/state.js';
import { apartFrom, type ImageChoice, MAX_IMAGES, toImage } from '../model/images.js';
import { isPublic } from '../model/publish.js';
import { shortened } from '../model/wording.js';

const MAX_TITLE_CHARACTERS = 200;

/** What the lists need of a public record. */
export function summaryOf({ element, isRestricted }: AdlibRecord, { naming, images }: SummaryPlan): Summary {
  const name = naming && new ShownValues(element, naming.fields, naming.language).name;
  return {
    title: shortened(name?.text ?? '', MAX_TITLE_CHARACTERS),
    // In SQL, a linked media record that may not be read restricts the whole answer.
    images: images && !isRestricted ? allowedImages(element, images) : [],
  };
}

function allowedImages(record: XmlElement, choice: ImageChoice): string[] {
  const allowed = new Set<string>();
  const withheld: string[] = [];
  for (const { value, contentOf } of imagesIn(record, choice.field)) {
    const image = toImage(value, choice);
    if (image === undefined) continue;
    const isAllowed = isPublic(choice.rules, (field) =>
      choice.recordFields.includes(field) ? ownContent(record, field) : contentOf(field),
    );
    if (isAllowed) allowed.add(image);
    else withheld.push(image);
  }
  // Two paths can end in one name, and then it may lead to the withheld file.
  return apartFrom(withheld, [...allowed]).slice(0, MAX_IMAGES);
}
