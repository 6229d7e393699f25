import { z } from 'zod';
import type { PublishRules, Rule } from '../domain/rules.js';

// What the gate remembers from one proposal to the next. The rest of its memory is the table of exclusions.

const subject = z.enum(['records', 'pictures']);
const rule: z.ZodType<Rule> = z.object({
  field: z.string(),
  equals: z.string().optional(),
  oneOf: z.array(z.string()).optional(),
  startsWith: z.string().optional(),
  before: z.string().optional(),
  notBefore: z.string().optional(),
  parentIn: z.object({ links: z.array(z.string()), prirefs: z.array(z.string()) }).optional(),
});
const publishRules: z.ZodType<PublishRules> = z.object({ require: z.array(rule), exclude: z.array(rule) });

/** An Exclude, or Axiell's record rights: a check that would publish records if its field went missing. */
const guard = z.object({
  key: z.string(),
  of: subject,
  /** Its position in the string of results that a record, or a picture, has for all guards. */
  place: z.number(),
  /** Absent for the record rights. */
  rule: rule.optional(),
});

/** The settings that say what is public, as far as an edit to them can be a slip. */
const ruleSet = z.object({
  publish: publishRules,
  pictureExcludes: z.array(rule),
  hasPublish: z.boolean(),
  /** The source's search or set. */
  search: z.string().optional(),
});

/** What shows how old an export is. */
const exportAge = z.object({
  /** A fingerprint of the settings that name it. Exports from different places are not compared. */
  source: z.string(),
  writtenAt: z.number(),
  /** The latest modification time of any record. */
  newest: z.number().optional(),
  /** With `pick="newest"`: the name and size of the file that was taken, and those of the files that it outdates. */
  file: z.string().optional(),
  outdated: z.array(z.string()),
});

/** Only for a cause that witnesses raised: the most records so far that had lost the field without being edited. */
const undated = z.number().optional();

const loss = z.object({
  kind: z.literal('loss'),
  of: z.literal('records'),
  /** How many were public when it began, at the highest, and would be now. */
  before: z.number(),
  peak: z.number(),
  left: z.number(),
  undated,
});

const release = z.object({
  kind: z.literal('release'),
  of: subject,
  guard,
  /** How many have lost the guard's field, of how many it withheld. */
  lapsed: z.number(),
  total: z.number(),
  /** How many records lie under them, where that is what makes the change a large one. */
  descendants: z.number().optional(),
  undated,
  /**
   * For a hold from an earlier format, which did not note the lapsed records: it ends once the guard withholds this
   * many.
   */
  endsAt: z.number().optional(),
});

const slip = z.object({
  kind: z.literal('slip'),
  of: subject,
  /** The new Exclude that matches nothing, or the rule that has gone from Require to Exclude or back. */
  unmatched: rule.optional(),
  reversed: rule.optional(),
  dropped: publishRules,
});

const stepBack = z.object({
  kind: z.literal('step back'),
  of: z.literal('records'),
  sign: z.enum(['file', 'records', 'time']),
  age: exportAge,
  last: exportAge,
});

const hold = z.object({
  /** Made from what it would change, so that accepting it covers nothing else. */
  id: z.string(),
  causes: z.array(z.discriminatedUnion('kind', [loss, release, slip, stepBack])),
  /** A fingerprint of the rules under which it was found. */
  rules: z.string(),
  /** How many records accepting it would remove from the sitemaps. */
  drops: z.number(),
  /** The revision in which something was first held. */
  since: z.number(),
});

export const historySchema = z.object({
  /** For each recent day on which records were dropped, the highest public count before a drop. */
  highs: z.array(z.object({ day: z.number(), count: z.number() })),
  /** The last rules that the gate did not take for a mistake. */
  rules: ruleSet,
  lastExport: exportAge.optional(),
  hold: hold.optional(),
  /** A part of the source is not enough to tell how the hold stands, so all of it has to be read. */
  needsReview: z.boolean().optional(),
});

export type Subject = z.infer<typeof subject>;
export type Guard = z.infer<typeof guard>;
export type RuleSet = z.infer<typeof ruleSet>;
export type ExportAge = z.infer<typeof exportAge>;
export type Loss = z.infer<typeof loss>;
export type Release = z.infer<typeof release>;
export type Slip = z.infer<typeof slip>;
export type StepBack = z.infer<typeof stepBack>;
export type Cause = Loss | Release | Slip | StepBack;
export type Hold = z.infer<typeof hold>;
export type History = z.infer<typeof historySchema>;
