import type { PublishRules, Rule } from '../domain/rules.js';

// What the gate remembers from one proposal to the next. The rest of its memory is the table of exclusions.

export type Subject = 'records' | 'pictures';

/** Something that withholds by being there, and so publishes by going missing: an Exclude, or Axiell's record rights. */
export interface Guard {
  key: string;
  of: Subject;
  /** Among the findings of a record, or of a picture. */
  place: number;
  /** Absent for the record rights. */
  rule?: Rule;
}

/** The settings that say what is public, as far as an edit to them can be a slip. */
export interface RuleSet {
  publish: PublishRules;
  pictureExcludes: Rule[];
  hasPublish: boolean;
  /** The source's search or set. */
  search?: string;
}

/** What shows how old an export is. */
export interface ExportAge {
  /** A fingerprint of the settings that name it. Exports from different places are not compared. */
  source: string;
  writtenAt: number;
  /** The latest modification time of any record. */
  newest?: number;
  /** With `pick="newest"`: the name and size of the file that was taken, and those of the files that it outdates. */
  file?: string;
  outdated: string[];
}

export type Cause = Loss | Release | Slip | StepBack;

interface Disappearance {
  /** Witnesses have lost it too. This is the most that have been seen without it and with no new date. */
  undated?: number;
}

export interface Loss extends Disappearance {
  kind: 'loss';
  of: 'records';
  /** How many were public when it began, at the highest, and would be now. */
  before: number;
  peak: number;
  left: number;
}

export interface Release extends Disappearance {
  kind: 'release';
  of: Subject;
  guard: Guard;
  lapsed: number;
  total: number;
  /** For one from an earlier format, which did not say which had lost it: it lasts until the guard withholds so many. */
  endsAt?: number;
}

export interface Slip {
  kind: 'slip';
  of: Subject;
  /** The new Exclude that matches nothing, or the rule that has gone from Require to Exclude or back. */
  unmatched?: Rule;
  reversed?: Rule;
  dropped: PublishRules;
}

export interface StepBack {
  kind: 'step back';
  of: 'records';
  sign: 'file' | 'records' | 'time';
  age: ExportAge;
  last: ExportAge;
}

export interface Hold {
  /** Made from what it would change, so that accepting it covers nothing else. */
  id: string;
  causes: Cause[];
  /** A fingerprint of the rules under which it was found. */
  rules: string;
  /** How many records accepting it would remove from the sitemaps. */
  drops: number;
  /** The revision in which something was first held. */
  since: number;
}

export interface History {
  /** For each of the last days on which the public count fell, the highest that it fell from. */
  highs: { day: number; count: number }[];
  /** The last that were not taken for a slip. */
  rules: RuleSet;
  lastExport?: ExportAge;
  hold?: Hold;
  /** A part of the source is not enough to tell how the hold stands, so all of it has to be read. */
  needsReview?: boolean;
}
