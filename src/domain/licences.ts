import { type FieldContent, outcomeOf } from './rules.js';

export interface Licence {
  url: string;
  /** Where to ask for a use that the licence does not give. */
  acquire?: string;
  /** Without one, the licence fits every picture. */
  condition?: LicenceCondition;
}

interface LicenceCondition {
  field: string;
  /** Without it, any value will do. */
  equals?: string;
  /** Whether the field belongs to each picture or to the record as a whole. */
  per: 'image' | 'record';
}

const CREATIVE_COMMONS = /^https?:\/\/(?:www\.)?creativecommons\.org\/(?:licenses|publicdomain)\/([a-z-]+)\/(\d\.\d)/;
const DEDICATIONS = new Map([
  ['zero', 'CC0'],
  ['mark', 'Public Domain Mark'],
]);

/** The first licence that fits. One that cannot be judged ends the search, since a later one might grant more. */
export function licenceFor(
  licences: Licence[],
  contentOf: (condition: LicenceCondition) => FieldContent,
): Licence | 'unclear' | undefined {
  for (const licence of licences) {
    const { condition } = licence;
    // The day counts only in rules on dates.
    const outcome = condition ? outcomeOf(condition, contentOf(condition), 0) : 'matches';
    if (outcome === 'matches') return licence;
    if (outcome === 'unclear') return outcome;
  }
  return undefined;
}

/** The short name of a licence from Creative Commons, which is the same in every language. */
export function licenceNameOf(url: string): string | undefined {
  const [, code, version] = CREATIVE_COMMONS.exec(url) ?? [];
  return code && `${DEDICATIONS.get(code) ?? `CC ${code.toUpperCase()}`} ${version}`;
}
