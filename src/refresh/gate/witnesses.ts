import type { AdlibRecord } from '../../axiell/record.js';
import { GuardResult } from '../../catalogue/entry.js';
import type { Guard } from '../../catalogue/history.js';
import { HELD, PUBLIC } from '../../catalogue/schema.js';
import type { Population, Witness } from '../../catalogue/stored.js';
import { type Memory, recall } from '../../platform/recall.js';
import { stampOf } from '../judge.js';
import type { Refetch, RefreshContext } from '../strategy.js';
import { vanishingReasons } from './edits.js';
import { isWitnessed } from './gate.js';

/** How many of the records that were asked have lost what they had, with no new date, and how many still have it. */
interface Testimony {
  lost: number;
  kept: number;
}

type Answer = keyof Testimony | undefined;

interface Question {
  among: Population;
  wanted: 'rules' | 'summary';
  /** Undefined where the record tells nothing. */
  answerOf(record: AdlibRecord | undefined, witness: Witness): Answer;
}

// If the first few witnesses all agree, no more are asked.
const FIRST_WITNESSES = 6;
const ALL_WITNESSES = 40;
const SPOT_CHECKS = 3;

/** A cataloguer dates what they edit, so one odd witness is a coincidence and many are a fault of the source. */
export function blamesSource({ lost, kept }: Testimony = { lost: 0, kept: 0 }): boolean {
  return lost > 0 && (kept === 0 || (lost > 1 && lost > (lost + kept) / 4));
}

/**
 * A live source shows its records a few at a time, so no proposal shows how far a disappearance goes.
 * Before one is believed, other records that had the same thing are fetched again.
 */
export class Witnesses {
  constructor(
    private readonly context: RefreshContext,
    private readonly refetch: Refetch,
  ) {}

  /** `suspect` is the record that raised the question, and is no witness. */
  ofGuard(guard: Guard, suspect: number): Promise<Testimony> {
    return this.ask(this.aboutGuard(guard, false), suspect);
  }

  /** With `countsAbsence`, a witness that the source no longer gives has lost too. That is for when no count shows it. */
  ofPublicRecords(suspect?: number, countsAbsence = false): Promise<Testimony> {
    return this.ask(this.aboutRecords({ status: PUBLIC }, countsAbsence), suspect);
  }

  /** Whether something that is held is sound again. A source that is mended gives its records no new date. */
  async haveRecovered(): Promise<boolean> {
    const { plan, catalogue, intake } = this.context;
    const turn = Math.floor(plan.now() / 1000 / plan.database.refreshSeconds) % 1000;
    const causes = catalogue.state?.history?.hold?.causes ?? [];
    const questions = [
      ...intake.judge.guards
        .filter(({ key }) => causes.some((cause) => cause.kind === 'release' && cause.guard.key === key))
        .map((guard) => this.aboutGuard(guard, true)),
      ...(causes.some(({ kind }) => kind === 'loss') ? [this.aboutRecords({ status: HELD }, false)] : []),
    ];
    for (const question of questions) {
      for (const witness of catalogue.stored.sample(question.among, SPOT_CHECKS, turn))
        if ((await this.hear(question, witness)) === 'kept') return true;
    }
    return false;
  }

  private aboutGuard(guard: Guard, areLapsed: boolean): Question {
    const { judge } = this.context.intake;
    function resultsIn(record: AdlibRecord, { priref, picture }: Witness): string | undefined {
      if (guard.of === 'pictures') return judge.summaryOf(record, priref).summary?.pictures?.[picture];
      const entry = judge.entryOf(record, priref);
      return entry.status === 'kept' ? undefined : entry.guardResults;
    }
    const answerOf: Question['answerOf'] = (record, witness) => {
      const result = record && resultsIn(record, witness)?.[guard.place];
      return result === GuardResult.Empty ? 'lost' : result ? 'kept' : undefined;
    };
    return { among: { guard, areLapsed }, wanted: guard.of === 'pictures' ? 'summary' : 'rules', answerOf };
  }

  private aboutRecords(among: Population, countsAbsence: boolean): Question {
    const vanishing = vanishingReasons(this.context);
    const answerOf: Question['answerOf'] = (record, { priref }) => {
      if (!record) return countsAbsence ? 'lost' : undefined;
      const entry = this.context.intake.judge.entryOf(record, priref);
      if (entry.status === PUBLIC) return 'kept';
      return entry.status !== 'kept' && vanishing.some((reason) => reason === entry.reason) ? 'lost' : undefined;
    };
    return { among, wanted: 'rules', answerOf };
  }

  private async ask(question: Question, suspect: number | undefined): Promise<Testimony> {
    const testimony = { lost: 0, kept: 0 };
    // A record counts once, however many pictures it has.
    const heard = new Set([suspect]);
    for (const witness of this.context.catalogue.stored.sample(question.among, ALL_WITNESSES)) {
      const answer = heard.has(witness.priref) ? undefined : await this.hear(question, witness);
      heard.add(witness.priref);
      if (answer) testimony[answer]++;
      const { lost, kept } = testimony;
      if (lost + kept === FIRST_WITNESSES && (lost === 0 || kept === 0)) break;
    }
    return testimony;
  }

  private async hear({ wanted, answerOf }: Question, witness: Witness): Promise<Answer> {
    const record = await this.refetch(witness, wanted);
    this.context.intake.reportProgress();
    const answer = answerOf(record, witness);
    // A new date shows that a cataloguer removed the field on purpose.
    return answer === 'lost' && record && stampOf(record) !== witness.stamp ? undefined : answer;
  }
}

const PAUSE_MS = 3_600_000;

interface Review {
  at: number;
  since?: number;
  recovered?: string;
  wasFirstOfLoss: boolean;
}

/**
 * Tells when all of a live source has to be read for the gate's sake. Where its listings and its single records
 * disagree, each would undo what the other found, so a reading that was in vain is not repeated for an hour.
 */
export function createReviewTest(refetch: Refetch, memory: Memory): (context: RefreshContext) => Promise<boolean> {
  const reviews = recall<{ last?: Review }>(memory, 'reviews', {});
  return async (context) => {
    const { last } = reviews;
    const { hold, needsReview } = context.catalogue.state?.history ?? {};
    const now = context.plan.now();
    const recent = last && Math.abs(now - last.at) < PAUSE_MS ? last : undefined;
    const isWitnessedLoss = hold?.causes.some((cause) => cause.kind === 'loss' && isWitnessed(cause)) ?? false;
    // The last review ended such a hold at once, and witnesses have raised another: the source contradicts itself.
    if (recent?.wasFirstOfLoss && recent.since !== hold?.since && (isWitnessedLoss || !hold)) return false;
    const mayHaveRecovered = !needsReview && hold !== undefined && recent?.recovered !== hold.id;
    const hasRecovered = mayHaveRecovered && (await new Witnesses(context, refetch).haveRecovered());
    if (!needsReview && !hasRecovered) return false;
    const wasFirstOfLoss = isWitnessedLoss && last?.since !== hold?.since;
    reviews.last = { at: now, since: hold?.since, recovered: hasRecovered ? hold?.id : undefined, wasFirstOfLoss };
    return true;
  };
}
