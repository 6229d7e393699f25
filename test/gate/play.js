import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SEED } from '../support/seed.js';
import { Museum } from './museum.js';
import { Promises } from './promises.js';
import { makeService } from './service.js';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const PAGES_A_STEP = 8;

const share = fc.constantFrom(1, 1, 0.8, 0.4);
const does = (action, fields = {}) => fc.record({ action: fc.constant(action), ...fields });
const stepIn = ({ edits, faults, slips }) =>
  fc.oneof(
    { weight: 6, arbitrary: does('edit', { kind: fc.constantFrom(...edits), nth: fc.nat(500) }) },
    {
      weight: 2,
      arbitrary: does('edit many', { kind: fc.constantFrom('untick', 'tick', 'lift', 'unhide', 'delete'), share }),
    },
    { weight: 6, arbitrary: does('fault', { lacks: fc.constantFrom(...faults), share }) },
    { weight: 2, arbitrary: does('old export') },
    { weight: 3, arbitrary: does('slip', { rules: fc.constantFrom(...slips) }) },
    { weight: 4, arbitrary: does('mend') },
    { weight: 2, arbitrary: does('accept an earlier hold') },
    { weight: 2, arbitrary: does('restart') },
    { weight: 2, arbitrary: does('clock', { skew: fc.constantFrom(365 * DAY, -HOUR, 0) }) },
    { weight: 3, arbitrary: does('wait', { days: fc.constantFrom(1, 1, 9) }) },
  );

// On both sides of each threshold: 100 records lost, and 10 released.
const gamesIn = (Model, largest) =>
  fc.record({
    size: fc.constantFrom(30, 110, largest),
    guarded: fc.constantFrom(0, 3, 10, 11, 14, 40),
    steps: fc.array(stepIn(Model), { minLength: 12, maxLength: 12 }),
  });

/** Plays random edits, faults and slips against a source, and holds every answer to the product's two promises. */
export async function testGate(t, start, { isLive, runs, largest = 260, Model = Museum }) {
  const tally = { holds: 0, accepts: 0, truths: 0 };
  await fc.assert(
    fc.asyncProperty(fc.noBias(gamesIn(Model, largest)), (game) => play(t, start, isLive, { Model, ...game }, tally)),
    {
      seed: SEED,
      numRuns: Number(process.env.FUZZ_RUNS ?? 0) / 200 || runs,
      endOnFailure: true,
      includeErrorInReport: true,
    },
  );
  t.ok(tally.holds > 0 && tally.truths > 0, JSON.stringify(tally));
}

async function play(t, start, isLive, { Model, size, guarded, steps }, tally) {
  const clock = { now: Date.parse('2025-06-01T12:00:00Z'), skew: 0 };
  const museum = new Model(clock, size, guarded);
  museum.project();
  const standIn = await start(t, museum.source);
  const service = makeService(t, () => clock.now + clock.skew);
  const promises = new Promises(museum, isLive);
  const restart = () => service.start(standIn.source() + museum.settings);
  const earlier = { states: [], hold: undefined };
  let touched = [];
  let wasSound = true;

  /** Visitors come first, so that a page can meet a change before refresh does. Returns the hold's words, if any. */
  async function turn(options) {
    museum.project();
    await standIn.sync?.();
    clock.now += MINUTE;
    const pages = [...touched.slice(0, PAGES_A_STEP), 1, 2, 3, 10, size];
    if (isLive) {
      for (const [priref, status] of (await service.crawl(pages, 0)).statuses)
        assert.ok(status !== 404 || !promises.last.listed.has(priref), `listed page ${priref} answers 404`);
    }
    const { problems, hasFailed } = await service.refresh(options);
    assert.ok(!hasFailed, problems[0]);
    promises.check(await service.crawl(pages, museum.next), problems.length > 0, clock.now);
    return problems[0];
  }

  const actions = {
    edit({ kind, ...which }) {
      touched = museum.edit(kind, which);
      promises.hasDeletion ||= kind === 'delete';
    },
    'edit many': (step) => museum.isSound && actions.edit(step),
    fault({ lacks, share }) {
      museum.fault = { lacks, share };
    },
    'old export'() {
      const newestOf = (records) => Math.max(...[...records.values()].map(({ modified }) => modified * 1000));
      const old = earlier.states.find((records) => newestOf(records) < newestOf(museum.records) - DAY);
      if (!isLive && museum.isSound && old) museum.fault = { old };
    },
    slip({ rules }) {
      museum.rules = rules;
      promises.forgetCounts();
      return restart();
    },
    mend() {
      const hadSlip = museum.rules !== 'right';
      Object.assign(museum, { fault: undefined, rules: 'right' });
      return hadSlip && restart();
    },
    'accept an earlier hold': () => {},
    restart,
    clock({ skew }) {
      clock.skew = skew;
      promises.forgetCounts();
    },
    wait({ days }) {
      clock.now += days * DAY;
    },
  };

  async function take(step) {
    await actions[step.action](step);
    // The administrator read that hold when it was true, and presses Accept only now.
    let problem = await turn({ accept: step.action === 'accept an earlier hold' && earlier.hold });
    if (problem) tally.holds++;
    if (museum.isSound && !wasSound) {
      // What a fault got past the thresholds has no date, and is put right by the daily comparison.
      clock.now += DAY;
      await turn();
      problem = await turn();
      promises.forgive();
    }
    wasSound = museum.isSound;
    if (!wasSound) return;
    // A hold on pictures can follow that on their records, and the other way round.
    for (let round = 0; problem && round < 3; round++) {
      promises.checkHold(problem);
      earlier.hold = /--hold (\w+)/.exec(problem)?.[1] ?? true;
      problem = await turn({ accept: earlier.hold });
      promises.accepted();
      tally.accepts++;
    }
    assert.equal(problem, undefined);
    promises.checkEqual();
    tally.truths++;
    earlier.states.push(new Map(museum.records));
  }

  await restart();
  await take({ action: 'wait', days: 0 });
  for (const [at, step] of [...steps, { action: 'mend' }].entries()) {
    await take(step).catch((error) => {
      throw new Error(`At step ${at + 1}: ${error.message}`, { cause: error });
    });
  }
  await service.stop();
}
