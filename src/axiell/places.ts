import type { XmlElement } from './record.js';
import { markOf } from './translations.js';

export interface Occurrence {
  element: XmlElement;
  /** Its group, or the record. */
  holder: XmlElement;
}

// An `occurrence` attribute above this is ignored, since it would make an array of that length.
const LAST_POSITION = 10_000;

/**
 * The translations at each position of each holder. Adlib writes an empty element for an empty occurrence, except
 * after the last filled one. So positions count from the start, in each language apart.
 */
export function byPlace(occurrences: Occurrence[]): Map<XmlElement, XmlElement[][]> {
  const places = new Map<XmlElement, XmlElement[][]>();
  let lastIn: Map<string, number> | undefined;
  let lastUnmarked = 0;
  for (const { holder, element } of occurrences) {
    let positions = places.get(holder);
    if (!positions) {
      [positions, lastIn, lastUnmarked] = [[], undefined, 0];
      places.set(holder, positions);
    }
    const mark = markOf(element);
    // A value without a language takes up a position in every language.
    const last = mark === '' ? positions.length : Math.max(lastIn?.get(mark) ?? 0, lastUnmarked);
    const claimed = Number(element.attributes.occurrence);
    const position = Number.isInteger(claimed) && claimed > 0 && claimed <= LAST_POSITION ? claimed : last + 1;
    if (mark === '') lastUnmarked = position;
    else lastIn = (lastIn ?? new Map()).set(mark, position);

    const translations = positions[position - 1];
    if (!translations) positions[position - 1] = [element];
    // Two that claim one position both stay, and the later gets a holder of its own, which has no companions.
    else if (translations.some((other) => markOf(other) === mark)) places.set({ ...holder }, [[element]]);
    else translations.push(element);
  }
  return places;
}
