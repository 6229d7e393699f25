import { isAmong } from '../../axiell/fields.js';
import { USUAL_PARENT_LINKS } from '../../axiell/parents.js';
import type { XmlElement } from '../../axiell/record.js';
import { shortened } from '../../platform/wording.js';
import type { Node, Setting } from './plan.js';
import { valuesIn } from './suggestions.js';
import { plainWords } from './vocabulary.js';

const ACCESS_STATUS = /^access (status|category)$/;
const CLOSURE_DATE = /^(closed until|gesloten tot|gesperrt bis)/;

/** An archive's access fields. Closed material often has a public description, so their rules are only ever an example. */
export function accessNodes(fields: string[], records: XmlElement[]): (Node & { comment: string })[] {
  const filled = (pattern: RegExp): string[] =>
    fields.filter((field) => pattern.test(plainWords(field)) && valuesIn(records, field).length > 0);
  const [[status], [closure]] = [filled(ACCESS_STATUS), filled(CLOSURE_DATE)];
  if (!status && !closure) return [];
  const values = status ? valuesIn(records, status) : [];
  const hasParents = fields.some((field) => isAmong(field, USUAL_PARENT_LINKS));
  const open = values.find((value) => /^open$/i.test(value)) ?? 'the value that means open';
  const children: Setting[] = [
    ...(status ? [{ name: 'Require', attributes: { field: status, equals: open } }] : []),
    ...(closure ? [{ name: 'Exclude', attributes: { field: closure, notBefore: 'today' } }] : []),
    ...(hasParents ? [{ name: 'RequireParent' }] : []),
  ];
  const found = [status && `${status} (${shortened(values.join(', '), 200)})`, closure].filter(Boolean).join(' and ');
  const comment = `The records have ${found}. If what is closed must not be described in public either, let Publish say so.`;
  return [{ comment, example: { name: 'Publish', children } }];
}
