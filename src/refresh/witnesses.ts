import type { AdlibRecord } from '../adlib/record.js';
import { Finding } from '../catalogue/entry.js';
import type { Cause, Guard } from '../catalogue/history.js';
import { HELD, PUBLIC } from '../catalogue/schema.js';
import type { Population } from '../catalogue/stored.js';
import type { Reason } from '../model/publish.js';
import { releaseCauseOf } from './gate.js';
import { rulesNotIn } from './guards.js';
import { stampOf } from './judge.js';
import type { Reading, Recall } from './strategy.js';

/** How many of the records that were asked have lost what they had, with no new date, and how many still have it. */
export interface Testimony {
  lost: number;
  kept: number;
}

type Answer = keyof Testimony | undefined;

interface Question {
  among: Population;
  wanted: 'rules' | 'summary';
  /** Undefined where the record tells nothing. */
  answerOf(record: AdlibRecord | undefined, priref: number): Answer;
}

// If these agree, that settles it. If not, more are asked.
const FIRST_WITNESSES = 6;
const ALL_WITNESSES = 40;
const SPOT_CHECKS = 3;

/** A cataloguer dates what they edit, so one odd witness is a coincidence and many are a fault of the source. */
export function blamesSource({ lost, kept }: Testimony): boolean {
  return lost > 0 && (kept === 0 || (lost > 1 && lost > (lost + kept) / 4));
}

/**
 * A live source shows its records a few at a time, so no proposal shows how far a disappearance goes.
 * Before one is believed, other records that had the same thing are fetched again.
 */
export class Witnesses {
  constructor(
    private readonly reading: Reading,
    private readonly recall: Recall,
  ) {}

  /** `suspect` is the record that raised the question, and is no witness. */
  ofGuard(guard: Guard, suspect?: number): Promise<Testimony> {
    const stood = releaseCauseOf(guard, this.causes);
    const among = { guard, standing: true, lapsedSince: stood?.isWitnessed ? stood.since : undefined };
    return this.ask(this.aboutGuard(guard, among), stood ? undefined : suspect);
  }

  /** Absence counts only where the source's counts have not explained it. */
  ofPublicRecords({
    suspect,
    countsAbsence = false,
  }: {
    suspect?: number;
    countsAbsence?: boolean;
  } = {}): Promise<Testimony> {
    const stood = this.causes.some((cause) => cause.kind === 'loss' && cause.isWitnessed);
    const among: Population = { statuses: stood ? [PUBLIC, HELD] : [PUBLIC] };
    return this.ask(this.aboutPublicRecords(among, countsAbsence), stood ? undefined : suspect);
  }

  /** Whether something that is held is sound again. A source that is mended gives its records no new date. */
  async haveRecovered(): Promise<boolean> {
    const { now, database } = this.reading.plan;
    const turn = Math.floor(now() / 1000 / database.refreshSeconds) % 1000;
    for (const cause of this.causes) {
      const question =
        cause.kind === 'release'
          ? this.aboutGuard(cause.guard, { guard: cause.guard, standing: false, lapsedSince: 0 })
          : cause.kind === 'loss' && this.aboutPublicRecords({ statuses: [HELD] }, false);
      if (!question) continue;
      for (const priref of [...this.reading.catalogue.stored.sample(question.among, SPOT_CHECKS, turn)])
        if ((await this.hear(question, priref)) === 'kept') return true;
    }
    return false;
  }

  private get causes(): Cause[] {
    return this.reading.catalogue.state?.history?.hold?.causes ?? [];
  }

  private aboutGuard({ key, of }: Guard, among: Population): Question {
    const { judge } = this.reading.intake;
    const at = judge.guards.findIndex((guard) => guard.key === key);
    const answerOf: Question['answerOf'] = (record, priref) => {
      if (!record || record.isUnreadable) return undefined;
      const finding = (of === 'pictures' ? judge.summaryOf(record, priref) : judge.entryOf(record, priref)).findings?.[
        at
      ];
      return finding === Finding.Withholds ? 'kept' : finding === Finding.Empty ? 'lost' : undefined;
    };
    return { among, wanted: of === 'pictures' ? 'summary' : 'rules', answerOf };
  }

  private aboutPublicRecords(among: Population, countsAbsence: boolean): Question {
    const lacking = lackingReasons(this.reading);
    const answerOf: Question['answerOf'] = (record, priref) => {
      if (!record) return countsAbsence ? 'lost' : undefined;
      const entry = this.reading.intake.judge.entryOf(record, priref);
      if (entry.status === PUBLIC) return 'kept';
      return entry.status !== 'kept' && lacking.some((reason) => reason === entry.reason) ? 'lost' : undefined;
    };
    return { among, wanted: 'rules', answerOf };
  }

  private async ask(question: Question, suspect: number | undefined): Promise<Testimony> {
    const testimony = { lost: 0, kept: 0 };
    for (const priref of this.reading.catalogue.stored.sample(question.among, ALL_WITNESSES)) {
      const answer = priref === suspect ? undefined : await this.hear(question, priref);
      if (answer) testimony[answer]++;
      const { lost, kept } = testimony;
      if (lost + kept === FIRST_WITNESSES && (lost === 0 || kept === 0)) break;
    }
    return testimony;
  }

  private async hear({ among, wanted, answerOf }: Question, priref: number): Promise<Answer> {
    const { catalogue, intake } = this.reading;
    const row = catalogue.stored.row(priref);
    const record = await this.recall({ priref, modified: row?.modified ?? null }, wanted);
    intake.goOn();
    const answer = answerOf(record, priref);
    const stamp = 'guard' in among ? catalogue.exclusions.stampOf(among.guard, priref) : row?.stamp;
    // A new date shows that somebody meant it.
    return answer === 'lost' && record && stampOf(record) !== stamp ? undefined : answer;
  }
}

/** The reasons that say a Require's field is empty, for the rules that were believed before too. */
export function lackingReasons({ plan, catalogue }: Reading): Reason[] {
  const { require } = plan.database.publish;
  const added = rulesNotIn(catalogue.state?.history?.rules.publish.require ?? [], require);
  return require.flatMap((rule, at): Reason[] => (added.includes(rule) ? [] : [`lacks ${at}`]));
}

const RECOVERY_PAUSE_MS = 3_600_000;

/** Tells when all of a live source has to be read for the gate's sake. */
export function createReviewTest(recall: Recall): (reading: Reading) => Promise<boolean> {
  let last: { hold: string; at: number } | undefined;
  return async (reading) => {
    const { hold, needsReview = false } = reading.catalogue.state?.history ?? {};
    // A source whose listings and single records disagree would otherwise be read whole again and again.
    const wasInVain = last?.hold === hold?.id && Math.abs(reading.plan.now() - (last?.at ?? 0)) < RECOVERY_PAUSE_MS;
    if (needsReview || !hold || wasInVain) return needsReview;
    const hasRecovered = await new Witnesses(reading, recall).haveRecovered();
    if (hasRecovered) last = { hold: hold.id, at: reading.plan.now() };
    return hasRecovered;
  };
}
