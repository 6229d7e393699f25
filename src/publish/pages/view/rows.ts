import { isAmong } from '../../../axiell/fields.js';
import { MAKER_FIELDS, makersIn } from '../../../axiell/makers.js';
import { PERIOD_STARTS, periodsIn } from '../../../axiell/periods.js';
import type { RecordType } from '../../../axiell/record-type.js';
import { lacksCompanion, type ShownValue, type ShownValues } from '../../../axiell/shown-values.js';
import type { TopicKind } from '../../../domain/cards.js';
import { translationIn } from '../../../domain/languages.js';
import { normaliseUrl } from '../../../domain/links.js';
import type { Heading, ShownField } from '../../../domain/shown-fields.js';

export interface RowValue extends ShownValue {
  url?: string;
}

/** The values that are shown under one label. */
export interface Row {
  heading: string;
  /** The administrator's own, if there is one. */
  label?: string;
  element?: string;
  values: RowValue[];
}

interface RowContext {
  type: RecordType;
  /** Undefined where the name has no page. */
  topicUrl(kind: TopicKind, name: string): string | undefined;
}

export function rowsOf(record: ShownValues, fields: ShownField[], context: RowContext): Row[] {
  const rows = new Map<string, Row>();
  for (const field of fields) {
    const { heading, labels, element, isPart } = field;
    const label = labels && translationIn(labels, record.language);
    const isPlain = label === undefined && element === undefined;
    if (isPart && isPlain) continue;
    const key = isPlain ? heading : JSON.stringify([heading, label, element]);
    const row = rows.get(key) ?? { heading, label, element, values: [] };
    rows.set(key, row);
    row.values = row.values.concat(valuesOf(record, field, context));
  }
  return [...rows.values()]
    .filter(({ values }) => values.length > 0)
    .map((row) => ({ ...row, values: [...new Map(row.values.map((value) => [value.text, value])).values()] }));
}

export function textsUnder(rows: Row[], heading: Heading): string[] {
  return rows.filter((row) => row.heading === heading).flatMap(({ values }) => values.map(({ text }) => text));
}

function valuesOf(record: ShownValues, { name: field, isNamed }: ShownField, context: RowContext): RowValue[] {
  if (Object.hasOwn(MAKER_FIELDS, field))
    return makersIn(record, [field]).map(({ text, language, name }) => ({
      text,
      language,
      url: context.topicUrl('maker', name),
    }));
  if (PERIOD_STARTS.includes(field)) return periodsIn(record, field).map(({ text }) => ({ text }));
  switch (field) {
    case 'title':
      return record.titles;
    case 'object_name':
      return record.of(field).map((value) => ({ ...value, url: context.topicUrl('type', value.text) }));
    case 'dimension.value':
      return dimensionsIn(record);
    // The others are drafts for other exhibitions, and translations that do not say so.
    case 'label.text':
      return record.of(field).slice(0, 1);
    case 'source.title':
      return isNamed ? record.of(field) : citationsIn(record);
    // Elsewhere it is the application's own word, such as "object".
    case 'record_type':
      return isNamed || context.type === 'ArchiveComponent' ? record.of(field) : [];
    default:
      return isAmong(field, HANDLE_FIELDS)
        ? record.of(field).map((value) => ({ ...value, url: normaliseUrl(value.text) }))
        : record.of(field);
  }
}

export const HANDLE_FIELDS = ['PID_work_URI', 'persistent_ID'];

/** "frame: height 61 cm". Without its part, the height of a frame would pass for that of the work. */
function dimensionsIn(record: ShownValues): ShownValue[] {
  return record
    .withCompanions('dimension.value', ['dimension.part', 'dimension.type', 'dimension.unit'])
    .filter((value) => !lacksCompanion(value, 0))
    .map(({ text, companions: [part, type, unit] }) => ({
      text: [part && `${part}:`, type, text, unit].filter(Boolean).join(' '),
    }));
}

/** "Harbour Review, 12 (3), 1998, p. 4-17" */
function citationsIn(record: ShownValues): ShownValue[] {
  const parts = ['volume', 'issue', 'publication_years', 'pagination'].map((part) => `source.${part}`);
  return record.withCompanions('source.title', parts).map(({ text, companions: [volume, issue, years, pages] }) => {
    const number = volume && issue ? `${volume} (${issue})` : (volume ?? issue);
    return { text: [text, number, years, pages?.replace(/^(?=\d)/, 'p. ')].filter(Boolean).join(', ') };
  });
}
