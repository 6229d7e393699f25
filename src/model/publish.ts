export interface Rule {
  field: string;
  /** Without it, any value will do. */
  equals?: string;
}

export interface PublishRules {
  require: Rule[];
  exclude: Rule[];
}

/** What a record holds in one field. */
export interface FieldContent {
  /** The non-empty occurrences, trimmed; enumerations by their neutral code. */
  values: string[];
  /** There is also content that cannot be compared, such as a label without its code. */
  hasUnknown: boolean;
}

export function isFilled({ values, hasUnknown }: FieldContent): boolean {
  return hasUnknown || values.length > 0;
}

/** Every Require holds and no Exclude does. A rule that cannot be judged withholds, whichever kind it is. */
export function isPublic(rules: PublishRules, contentOf: (field: string) => FieldContent): boolean {
  return (
    rules.require.every((rule) => judge(rule, contentOf(rule.field)) === true) &&
    rules.exclude.every((rule) => judge(rule, contentOf(rule.field)) === false)
  );
}

function judge({ equals }: Rule, content: FieldContent): boolean | undefined {
  if (equals === undefined) return isFilled(content);
  if (content.values.some((value) => comparable(value) === comparable(equals))) return true;
  return content.hasUnknown ? undefined : false;
}

function comparable(text: string): string {
  return text.normalize().toLowerCase();
}
