import { digestOf } from '../platform/fingerprint.js';
import { folded } from '../platform/wording.js';

/** How a record is named as a parent: by its number, or below zero by a digest of its object number. */
export type RecordKey = number;

/** What is known of a record without its content. */
export interface Relative {
  priref: number;
  /** Whether it passes the rules itself, whatever its ancestors do. */
  isOpen: boolean;
  /** The keys of its parents, with spaces between them. */
  parents: string | null;
}

/** Why a record's ancestors withhold it. */
export interface Obstacle {
  kind: 'closed' | 'missing' | 'loop';
  /** The ancestor that is closed, or whose link is broken. Absent where that is the record's own link. */
  priref?: number;
}

// Deeper than any real hierarchy, and shallow enough for the call stack.
const MAX_DEPTH = 500;

/** An object number may be a withheld record's, so only its digest is kept. */
export function keyOfName(objectNumber: string): RecordKey {
  return -1 - Math.abs(digestOf(folded(objectNumber).replace(/\s+/g, ' ')));
}

/**
 * Finds what withholds a record with the given parents. Where it has several, or several records have the object
 * number that it names, all of them count. Each ancestor is looked up once.
 */
export function createAncestryTest(
  recordsAt: (key: RecordKey) => Relative[],
): (parents: string | null) => Obstacle | undefined {
  const known = new Map<RecordKey, Obstacle | undefined>();

  function above(parents: string | null, depth: number): Obstacle | undefined {
    if (parents === null) return undefined;
    if (depth > MAX_DEPTH) return { kind: 'loop' };
    return firstOf(parents.split(' ').map(Number), (key) => at(key, depth));
  }

  function at(key: RecordKey, depth: number): Obstacle | undefined {
    if (known.has(key)) return known.get(key);
    // Whoever comes to this key again before it is settled has gone round in a circle.
    known.set(key, { kind: 'loop' });
    const records = withoutLinksAmong(recordsAt(key), key);
    const obstacle = records.length === 0 ? { kind: 'missing' as const } : firstOf(records, (each) => of(each, depth));
    known.set(key, obstacle);
    return obstacle;
  }

  function of({ priref, isOpen, parents }: Relative, depth: number): Obstacle | undefined {
    if (!isOpen) return { kind: 'closed', priref };
    const obstacle = above(parents, depth + 1);
    return obstacle && { priref, ...obstacle };
  }
  return (parents) => above(parents, 0);
}

/** A part may share its parent's object number. Its link then means the parent, and must not count as a loop. */
function withoutLinksAmong(namesakes: Relative[], key: RecordKey): Relative[] {
  const others = namesakes.map((each) => {
    const parents = each.parents?.split(' ').filter((parent) => Number(parent) !== key);
    return { ...each, parents: parents?.join(' ') || null };
  });
  const hasWhole = others.some(({ parents }, at) => parents === namesakes[at]?.parents);
  return hasWhole ? others : namesakes;
}

function firstOf<T>(items: T[], obstacleOf: (item: T) => Obstacle | undefined): Obstacle | undefined {
  for (const item of items) {
    const obstacle = obstacleOf(item);
    if (obstacle) return obstacle;
  }
  return undefined;
}
