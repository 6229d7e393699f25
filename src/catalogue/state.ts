import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import type { ImageChoice } from '../domain/images.js';
import type { EntryLayout } from '../domain/url-entries.js';
import { rememberLast } from '../platform/caches.js';
import { parseJson } from '../platform/json.js';
import { checkpointSchema, rangeSchema } from './checkpoints.js';
import { damage } from './files.js';
import { historySchema } from './history.js';

/** The settings that shape the catalogue without deciding what is public. */
export interface CatalogueLayout extends EntryLayout {
  /** In record numbers, so already divided by the languages. */
  pageSize: number;
  keepsXml: boolean;
  /** Absent where there are neither browse lists nor images. */
  summary?: SummaryPlan;
}

/** What is kept of each public record for the lists. */
export interface SummaryPlan {
  naming?: { fields: string[]; language: string };
  images?: ImageChoice;
}

const totals = z.object({
  public: z.number(),
  held: z.number(),
  withheld: z.number(),
  outOfRange: z.number(),
  /** Those among the held and withheld that the rules would publish. */
  heldBack: z.number(),
  underClosedParent: z.number(),
  inSource: z.number(),
  /** For each of the counted fields, in how many records it is filled. */
  filled: z.array(z.number()),
});

/** What the source gave that could not be used. */
const skipped = z.object({
  unnumbered: z.number(),
  misdated: z.number(),
  repeated: z.number(),
  unreadable: z.array(z.number()),
});

/** Records of one kind: how many, and the numbers of the first few. */
const some = z.object({ count: z.number(), first: z.array(z.number()) });

/** What the catalogue was loaded under, and what it holds. */
const lastLoad = z.object({
  /** Fingerprints: of all the settings that choose records; of the rules alone; of the source as it was read. */
  selection: z.string(),
  rules: z.string(),
  version: z.string(),
  ranges: z.array(rangeSchema),
  /** The ranges that the URL sets are cut from: wider than those above while records outside them are held. */
  listedRanges: z.array(rangeSchema),
  hasXml: z.boolean(),
  totals,
  skipped,
  /** Those that are withheld for a link to a parent that is missing, or that leads round in a circle. */
  orphans: some.optional(),
});

/** What one refresh did, in records. */
const change = z.object({
  at: z.number(),
  added: z.number(),
  /** They were in the source before, and not public. */
  released: z.number(),
  removed: z.number(),
  held: z.number(),
  /** Held records that became public again. */
  returned: z.number(),
});

/** The day by which the rules on dates go, and the latest that they have ever gone by. */
const calendar = z.object({ today: z.number(), latest: z.number() });

const catalogueState = z.object({
  load: lastLoad,
  /** The schema checks only these keys: a layout is served only if its fingerprint matches the settings. */
  layout: z.object({
    pageSize: z.number(),
    deepLink: z.array(z.string()),
    keepsXml: z.boolean(),
  }) as z.ZodType<CatalogueLayout>,
  /** The ranges have lost numbers since the load, or the deep links need other addresses, so nothing may be served until the next. */
  isOutdated: z.boolean(),
  /** The latest `Lastmod` that any URL set has had, and the revision in which the list of them last changed. */
  index: z.object({ lastmod: z.number(), revision: z.number() }),
  /** Absent in a catalogue of an earlier format, until refresh has opened it. */
  history: historySchema.optional(),
  /** The last few refreshes that changed which records are public, the latest first. */
  changes: z.array(change).optional(),
  /** Documents above this one are left over from a load that did not finish. */
  lastDocument: z.number(),
  checkpoint: checkpointSchema.optional(),
  calendar: calendar.optional(),
  /** See `upkeepOf`. */
  upkeep: z.string().optional(),
  /** A fingerprint of the `CardPlan` that its cards follow. Absent where it has none. */
  cards: z.string().optional(),
});

export type Totals = z.infer<typeof totals>;
export type SomeRecords = z.infer<typeof some>;
export type Skipped = z.infer<typeof skipped>;
export type LastLoad = z.infer<typeof lastLoad>;
export type Change = z.infer<typeof change>;
export type Calendar = z.infer<typeof calendar>;
export type CatalogueState = z.infer<typeof catalogueState>;

// A refresh reads the same state many times, and checking it costs more than parsing it.
const isState = rememberLast((json: string) => parseJson(json, catalogueState) !== undefined);

export function readState(db: Database): CatalogueState | undefined {
  const json = db.prepare<[], string>('SELECT json FROM state').pluck().get();
  if (json === undefined) return undefined;
  if (!isState(json)) throw damage('its state cannot be read');
  return JSON.parse(json);
}

export function writeState(db: Database, state: CatalogueState): void {
  const json = JSON.stringify(state);
  // If stored, it would count as damage at the next read, and the gate would lose its history.
  if (!isState(json)) throw new Error('its new state could not be read back');
  db.prepare('INSERT OR REPLACE INTO state VALUES (1, ?)').run(json);
}
