import type { CatalogueLayout, CatalogueState } from '../catalogue/state.js';
import { SitemapperError } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import { type Memory, recall } from '../platform/recall.js';
import { inputsOf } from '../settings/invalidation.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { isObjectedTo } from './objection.js';
import { cardsOf, selectionOf } from './selection.js';

const FACETS = ['selection', 'layout', 'upkeep', 'cards'] as const;
type Fingerprints = Partial<Record<(typeof FACETS)[number], string>>;

const CURE = 'Give every process that uses this StateDir the same mapper.xml and flags, or a StateDir of its own';

/** A fingerprint of the settings that change what a refresh writes, but not whether the catalogue may be served. */
export function upkeepOf(database: DatabaseSettings): string {
  return fingerprint(...inputsOf('upkeep', database));
}

/**
 * Keeps processes with different settings from rewriting one catalogue in turn. Each may replace the settings that it
 * found at its start, so the latest has its way. Otherwise a server with the old rules would publish again what
 * `sitemapper refresh` has just withheld.
 */
export class Ownership {
  private readonly claim: { inherited?: Fingerprints; isOusted: boolean };

  constructor(
    private readonly file: string,
    private readonly database: DatabaseSettings,
    memory: Memory,
  ) {
    this.claim = recall(memory, 'ownership', { isOusted: false });
  }

  get isOusted(): boolean {
    return this.claim.isOusted;
  }

  /**
   * Throws if another process has replaced our settings. Returns a problem if we replaced those of one that still runs.
   */
  assert(state: CatalogueState | undefined, layout: CatalogueLayout): string[] {
    const ours = {
      selection: selectionOf(this.database),
      layout: fingerprint(layout),
      upkeep: upkeepOf(this.database),
      cards: cardsOf(this.database, layout),
    };
    const found = state ? fingerprintsIn(state) : {};
    // A first load may be made by the command line, which does not know our flags.
    const inherited = { ...(this.claim.inherited ?? found) };
    if (!state || inherited.layout === undefined)
      Object.assign(inherited, { layout: found.layout, cards: found.cards });
    for (const facet of FACETS) if (found[facet] === ours[facet]) inherited[facet] = ours[facet];
    this.claim.inherited = inherited;

    const wasOusted = this.isOusted;
    this.claim.isOusted = FACETS.some((facet) => found[facet] !== undefined && found[facet] !== inherited[facet]);
    if (this.isOusted) {
      throw new SitemapperError(
        'catalogue',
        'Another process has loaded the catalogue under other settings, so this one leaves it alone.',
        `${CURE}, and restart this one.`,
      );
    }
    // If we were ousted last time, the objection lock is still our own.
    return !wasOusted && isObjectedTo(this.file)
      ? [`Another process uses this catalogue with other settings, and has had to stop refreshing it. ${CURE}.`]
      : [];
  }

  /** Once our settings are stored, finding the old ones again means that another process has put them back. */
  settle(state: CatalogueState): void {
    this.claim.inherited = fingerprintsIn(state);
  }
}

function fingerprintsIn({ load, layout, upkeep, cards }: CatalogueState): Fingerprints {
  return { selection: load.selection, layout: fingerprint(layout), upkeep, cards };
}
