import { isSameName } from '../axiell/fields.js';
import { isPrivateName } from '../axiell/private-fields.js';
import { DEFAULT_FIELDS, type ShownField } from '../domain/shown-fields.js';
import { suggest } from '../platform/wording.js';
import { childrenOf, type Element } from './document.js';
import { readFieldName } from './publish-rules.js';
import type { Values } from './values.js';

/** The allow-list of the built-in stylesheets: the usual fields, as `Fields` changes them. */
export function readShownFields(element: Element | undefined, values: Values): ShownField[] {
  const fields = values.boolean(values.limiting(element?.attributes.only)) ? [] : structuredClone(DEFAULT_FIELDS);
  for (const show of childrenOf(element, 'Show')) addField(fields, show, values);
  for (const hide of childrenOf(element, 'Hide')) {
    const name = readFieldName(hide, 'description', values);
    if (name === undefined || isPrivateName(name)) continue;
    const at = fields.findIndex((field) => isSameName(field.name, name));
    const names = fields.map((field) => field.name);
    // A misspelt name would leave the field on the page.
    if (at < 0) values.problems.error(hide, `names ${name}, which is not shown anyway. ${suggest(name, names)}`);
    else fields.splice(at, 1);
  }
  return fields;
}

function addField(fields: ShownField[], show: Element, values: Values): void {
  const name = readFieldName(show, 'inscription.content', values);
  if (name === undefined) return;
  if (isPrivateName(name)) {
    values.problems.error(
      show,
      `names ${name}, and the built-in stylesheets never show valuations, locations, donors, staff or file paths. Remove it, or show it with a stylesheet of your own.`,
    );
  }
  const isNamed = (field: ShownField): boolean => isSameName(field.name, name);
  const heading = name.replace(/[._]+/g, ' ').replace(/^./, (initial) => initial.toUpperCase());
  const field = fields.find(isNamed) ?? { ...(DEFAULT_FIELDS.find(isNamed) ?? { name, heading }) };
  if (!fields.includes(field)) fields.push(field);

  const { label, lang, element } = show.attributes;
  const value = values.text(label);
  if (value) field.labels = [...(field.labels ?? []), { language: values.language(lang), value }];
  field.element ??= values.parse(element, 'Write the name of an XML element, such as extra_maker.', (text) =>
    /^[a-z_][\w.-]*$/i.test(text) ? text : undefined,
  );
}
