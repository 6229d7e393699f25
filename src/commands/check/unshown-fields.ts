import { isAmong } from '../../axiell/fields.js';
import { isPrivateName } from '../../axiell/private-fields.js';
import type { XmlElement } from '../../axiell/record.js';
import { ShownValues } from '../../axiell/shown-values.js';
import { imageFieldsOf } from '../../domain/images.js';
import { DEFAULT_FIELDS } from '../../domain/shown-fields.js';
import { counted, grouped, suggest } from '../../platform/wording.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { about, type Finding } from './finding.js';

const { note, warning } = about('page');
const NAMED_FIELDS = 12;
/** Tags, keys, copies from other records, housekeeping and the staff's notes, which nobody should be advised to show. */
const NOT_DESCRIPTIVE =
  /^..$|priref|lref$|type$|guid|^(value|term|name|text)$|^(edit|input|record|reproduction|media|part|related|documentation|PID|dc(terms)?:)|reference|status|publish|web|notes?$|remark|opmerking|condition|acquisition|credit|code$|_id$|number/i;
const WORD = /\p{L}{3}/u;

/** Compares the fields that the records have with those that `Fields` shows. */
export class UnshownFields {
  /** In how many records each field has a value that a `Show` would show. */
  private readonly filled = new Map<string, number>();
  private readonly withWords = new Set<string>();

  constructor(private readonly database: DatabaseSettings) {}

  add(element: XmlElement): void {
    const own = element.children.flatMap((child) => [child, ...child.children]).map(({ name }) => name);
    const names = [...new Set([...own, ...this.namedFields])];
    const record = new ShownValues(element, names, this.database.versions[0].language);
    for (const name of names) {
      const values = record.of(name);
      if (values.length > 0) this.filled.set(name, (this.filled.get(name) ?? 0) + 1);
      if (values.some(({ text }) => WORD.test(text) && !/^https?:/.test(text))) this.withWords.add(name);
    }
  }

  findings(tried: number, areAll: boolean): Finding[] {
    const where = areAll ? 'any public record' : `any of the ${counted(tried, 'record')} that were tried`;
    const candidates = [...this.filled.keys()].filter((name) => !isPrivateName(name));
    const idle = this.namedFields
      .filter((name) => !this.filled.has(name))
      .map((name) =>
        warning(
          `<Show field="${name}"/> shows nothing: that field has no value of its own in ${where}. ${suggest(name, candidates, 'Add it to the export, or remove the <Show>.')}`,
        ),
      );
    const unshown = [...this.filled].filter(([name]) => this.isWorthShowing(name)).sort((a, b) => b[1] - a[1]);
    if (unshown.length === 0) return idle;
    const listed = unshown.slice(0, NAMED_FIELDS).map(([name, count]) => `${name} (${grouped(count)})`);
    const more = unshown.length > NAMED_FIELDS ? ` and ${unshown.length - NAMED_FIELDS} more` : '';
    return [
      ...idle,
      note(
        `Filled fields that are not shown, with the number of records that have each: ${listed.join(', ')}${more}.`,
        ['Add those that anyone may read with <Fields><Show field="…" label="…"/></Fields>.'],
      ),
    ];
  }

  private get namedFields(): string[] {
    return this.database.fields.filter(({ isNamed }) => isNamed).map(({ name }) => name);
  }

  /** A usual field that is not shown was hidden on purpose. */
  private isWorthShowing(name: string): boolean {
    const { fields, publish, images } = this.database;
    const inUse = [
      ...[...fields, ...DEFAULT_FIELDS].map((field) => field.name),
      ...[...publish.require, ...publish.exclude].map(({ field }) => field),
      ...imageFieldsOf(images?.choice),
    ];
    const isDescriptive = this.withWords.has(name) && !NOT_DESCRIPTIVE.test(name) && !isPrivateName(name);
    return isDescriptive && !isAmong(name, inUse);
  }
}
