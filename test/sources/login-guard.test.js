import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { LoginGuard, Refusal } from '#dist/sources/login-guard.js';
import { span } from '../support/files.js';

const HOUR = 3_600_000;

/** A server that counts logins, and guards for it on a clock that only the test moves. */
function setUp() {
  const credentials = randomUUID();
  const world = { now: 0, tries: 0, failure: new Refusal('credentials', 'No.', 'Check it.') };
  const guard = (target) => new LoginGuard({ credentials, target }, () => world.now);
  async function attempt() {
    world.tries++;
    await nextTurn();
    if (world.failure) throw world.failure;
  }
  const logIn = (target) =>
    guard(target)
      .logIn(attempt)
      .then(
        () => 'accepted',
        ({ message }) => message,
      );
  return { world, guard, attempt, logIn };
}

t.test('a refused login gets one more try after an hour, and after twice as long each time, up to a day', async (t) => {
  const { world, logIn } = setUp();
  const triedAt = [];
  for (const hour of span(0, 80)) {
    world.now = hour * HOUR;
    await Promise.all([logIn('a'), logIn('b')]);
    if (world.tries > triedAt.length) triedAt.push(hour);
  }
  t.strictSame([triedAt, world.tries], [[0, 1, 3, 7, 15, 31, 55, 79], 8]);

  const { failure } = world;
  Object.assign(world, { now: 103 * HOUR, failure: undefined });
  t.equal(await logIn(), 'accepted');
  world.failure = failure;
  t.match(await logIn(), /^No\. Check it\. .*paused/);
  Object.assign(world, { now: 104 * HOUR, failure: undefined });
  t.equal(await logIn(), 'accepted', 'a success begins the count again');
});

t.test('a refusal for one database pauses only that one, and briefly', async (t) => {
  const { world, logIn } = setUp();
  world.failure = new Refusal('target', 'Offline.', 'Wait.');
  await logIn('a');
  world.failure = undefined;
  t.strictSame([await logIn('b'), await logIn('a')], ['accepted', 'Offline. Wait.']);
  world.now = 30_000;
  t.equal(await logIn('a'), 'accepted');
});

t.test('a server that is merely away is tried again at once', async (t) => {
  const { world, logIn } = setUp();
  world.failure = new Error('Away');
  t.equal(await logIn(), 'Away');
  world.failure = undefined;
  t.equal(await logIn(), 'accepted');
});

t.test('a login that hangs keeps the others waiting for a while only', async (t) => {
  const { world, guard, logIn } = setUp();
  world.failure = undefined;
  guard().logIn(() => new Promise(() => {}));
  const waiting = logIn();
  await nextTurn();
  t.equal(world.tries, 0);
  world.now = 11_000;
  t.strictSame([await waiting, await logIn()], ['accepted', 'accepted']);
});

t.test('requests go side by side only just after one was accepted, and a late answer ends no pause', async (t) => {
  const { world, guard, attempt } = setUp();
  const { failure } = world;
  const requests = guard();
  const sendThree = () => Promise.allSettled(span(1, 3).map(() => requests.send(attempt)));
  await requests.send(async () => {});
  const server = new EventEmitter();
  const slow = requests.send(() => once(server, 'answer'));
  await sendThree();
  t.equal(world.tries, 3);
  server.emit('answer');
  await slow;
  await t.rejects(requests.send(attempt), { problem: failure.problem });
  t.equal(world.tries, 3);
  world.now = HOUR;
  await sendThree();
  t.equal(world.tries, 4);
});
