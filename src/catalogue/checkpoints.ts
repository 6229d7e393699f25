import { z } from 'zod';

// What each strategy of refresh notes for its next run.

export const rangeSchema = z.object({ lower: z.number(), upper: z.number() });

const exportCheckpoint = z.object({
  kind: z.literal('export'),
  selection: z.string(),
  /** When the latest exports were written. */
  writeTimes: z.array(z.number()),
  /** The `Ending` of the last one that was loaded. */
  ending: z.number(),
  /** The version of an export that was refused because its `Ending` suggests that it was cut off. */
  cutShort: z.string().optional(),
});

const harvestCheckpoint = z.object({
  kind: z.literal('harvest'),
  /** It is of use only while the catalogue's load has this version. */
  version: z.string(),
  /** Where the next harvest begins, in the repository's seconds. */
  from: z.number(),
  sweepAt: z.number(),
  notBefore: z.number().optional(),
});

/** How far the changes in a database have been followed. */
const cursor = z.object({
  /** Records edited from here on are listed at every refresh. In the database's own wall-clock seconds. */
  edge: z.number(),
  /** Where the overlap before the edge begins, whose records are only counted. */
  floor: z.number(),
  /** The records in the overlap, and those in its last second. */
  behind: z.number(),
  justBehind: z.number(),
  /** The records that are dated in the future, and so stay after every edge. */
  ahead: z.number(),
  /** When to list the overlap once more, for a second edit of a record in it, which no count shows. */
  settleAt: z.number().optional(),
  /** The last look met a corrupt record, which takes many requests to get round. */
  metCorrupt: z.boolean().optional(),
});

/** How far the daily sweep has come, and where it found the catalogue to differ. */
const sweep = z.object({ startedAt: z.number(), next: z.number(), suspects: z.array(rangeSchema) });

const queryCheckpoint = z.object({
  kind: z.literal('query'),
  version: z.string(),
  /** Absent while the source cannot be asked for changes. */
  cursor: cursor.optional(),
  sweepAt: z.number(),
  sweep: sweep.optional(),
});

export const checkpointSchema = z.discriminatedUnion('kind', [exportCheckpoint, harvestCheckpoint, queryCheckpoint]);

const queryProgress = z.object({
  kind: z.literal('query'),
  checkpoint: queryCheckpoint,
  next: z.number(),
  unreadable: z.array(z.number()),
});

/** In the repository's seconds: when a harvest began, its newest datestamp, and how many records had that. */
const harvestTimes = z.object({ startedAt: z.number().optional(), newest: z.number(), withNewest: z.number() });

const bookmark = z.object({
  token: z.string(),
  received: z.number(),
  announced: z.number().optional(),
  stem: z.string(),
});

const harvestProgress = z.object({
  kind: z.literal('harvest'),
  /** What is left of the list. Absent if it has to be begun again. */
  rest: z.union([bookmark, z.literal('none')]).optional(),
  times: harvestTimes,
  /** After this, what has been staged is too old. */
  expiresAt: z.number(),
  skipped: z.object({ unnumbered: z.number(), unreadable: z.array(z.number()) }),
});

/** How far an interrupted load of everything had come. */
export const loadProgressSchema = z.discriminatedUnion('kind', [queryProgress, harvestProgress]);

export type ExportCheckpoint = z.infer<typeof exportCheckpoint>;
export type HarvestCheckpoint = z.infer<typeof harvestCheckpoint>;
export type QueryCheckpoint = z.infer<typeof queryCheckpoint>;
export type Cursor = z.infer<typeof cursor>;
export type Sweep = z.infer<typeof sweep>;
export type HarvestTimes = z.infer<typeof harvestTimes>;
export type HarvestProgress = z.infer<typeof harvestProgress>;
export type LoadProgress = z.infer<typeof loadProgressSchema>;
