import type { PublishRules, Rule } from '../domain/rules.js';
import { childrenOf, type Element } from './document.js';
import type { Values } from './values.js';

/** Anything in doubt here is an error: a rule that is misread publishes private records. */
export function readPublishRules(publish: Element | undefined, values: Values): PublishRules {
  if (publish) {
    const isAllPublic = values.boolean(publish.attributes.all) ?? false;
    if (isAllPublic && publish.children.length > 0) {
      values.problems.error(publish, 'says all="true" and has rules too. Remove one or the other.');
    }
    if (!isAllPublic && publish.children.length === 0) {
      values.problems.error(
        publish,
        'has no rules. Add <Require field="…"/> or <Exclude field="…"/>, or write all="true".',
      );
    }
    for (const { attributes } of publish.children)
      if (attributes.per) values.problems.error(attributes.per, 'applies only in <Images>. Remove it.');
  }
  return readRules(publish, values);
}

export function readRules(parent: Element | undefined, values: Values): PublishRules {
  const rulesNamed = (name: string): Rule[] => childrenOf(parent, name).flatMap((rule) => readRule(rule, values) ?? []);
  return { require: rulesNamed('Require'), exclude: rulesNamed('Exclude') };
}

export function readFieldName(element: Element, example: string, values: Values): string | undefined {
  return values.parse(
    values.required(element, 'field', example),
    'Write one field name as the records have it, without its group.',
    (text) => (/^[\p{L}_][\p{L}\p{N}_.:-]*$/u.test(text) ? text : undefined),
  );
}

function readRule(rule: Element, values: Values): Rule | undefined {
  const field = readFieldName(rule, 'publish_to_web', values);
  const { equals } = rule.attributes;
  if (equals?.text.trim() === '') {
    values.problems.error(
      equals,
      'is empty, and an empty field matches no rule. Give a value, or remove equals to match any.',
    );
  }
  return field === undefined ? undefined : { field, equals: values.text(equals) };
}
