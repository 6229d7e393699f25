import { type FieldContent, type PublishRules, type Reason, withholdingRule } from '../model/publish.js';
import { ownContent } from './fields.js';
import type { AdlibRecord } from './record.js';

/** Why a record may not be published, or undefined if it may. Refresh and live pages both ask here. */
export function reasonToWithhold(
  { isDeleted, isRestricted, element }: AdlibRecord,
  rules: PublishRules,
  contentOf = (field: string): FieldContent => ownContent(element, field),
): Reason | undefined {
  if (isDeleted) return 'deleted';
  return isRestricted ? 'restricted' : withholdingRule(rules, contentOf);
}
