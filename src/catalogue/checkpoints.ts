import type { Range } from '../domain/ranges.js';

/** What a way of refreshing notes for its next run. */
export type Checkpoint = ExportCheckpoint | HarvestCheckpoint | QueryCheckpoint;

export interface ExportCheckpoint {
  kind: 'export';
  selection: string;
  /** When the latest exports were written. */
  writeTimes: number[];
  /** The `Ending` of the last one that was loaded. */
  ending: number;
  /** The version of one that was refused for ending less tidily. */
  cutShort?: string;
}

export interface HarvestCheckpoint {
  kind: 'harvest';
  /** The load's version, under which alone it holds. */
  version: string;
  /** Where the next harvest begins, in the repository's seconds. */
  from: number;
  sweepAt: number;
  notBefore?: number;
}

export interface QueryCheckpoint {
  kind: 'query';
  version: string;
  /** Absent while the source cannot be asked for changes. */
  cursor?: Cursor;
  sweepAt: number;
  sweep?: Sweep;
}

/** How far the changes in a database have been followed. */
export interface Cursor {
  /** In the database's own wall-clock seconds. */
  edge: number;
  /** Where the overlap before the edge begins. */
  floor: number;
  /** The records in the overlap, and those in its last second. */
  behind: number;
  justBehind: number;
  /** The records that are dated in the future, and so stay after every edge. */
  ahead: number;
  /** When to list the overlap once more, for a second edit of a record in it, which no count shows. */
  settleAt?: number;
  /** The last look met a corrupt record, which takes many requests to get round. */
  metCorrupt?: boolean;
}

/** How far the daily sweep has come, and where it found the catalogue to differ. */
export interface Sweep {
  startedAt: number;
  next: number;
  suspects: Range[];
}

/** How far an interrupted first load of a database had come. */
export interface LoadProgress {
  checkpoint: QueryCheckpoint;
  next: number;
  unreadable: number[];
}
