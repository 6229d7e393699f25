import { setTimeout as sleep } from 'node:timers/promises';
import { MS_A_DAY } from '../platform/clock.js';
import { SitemapperError } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import { sharedTime, withSharedTable } from '../platform/shared-memory.js';
import { backOff } from '../platform/timers.js';

// A few wrong passwords lock an account, and the one in an .inf is the cataloguers' own. So all requests, databases
// and threads take turns to log in, and after one refusal none of them sends those credentials again.

// Longer than Windows usually counts wrong passwords together. The pause does end, because a server can refuse by
// mistake, and meanwhile no withdrawal is seen.
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [3_600_000, MS_A_DAY];
const BRIEF_PAUSE_MS = 30_000;
// A refusal comes quickly. Whoever has the turn for longer is waiting for something else, or has died.
const [LOGIN_PATIENCE_MS, REQUEST_PATIENCE_MS] = [10_000, 3000];
const TURN_POLL_MS = 10;
const PROVEN_MS = 1000;

const WAY_OUT =
  'So that the account is not locked, this login is paused until it is changed. If it is right and was mended on the server, press "Refresh now" in the console, or restart.';

/** A server's no to a login. */
export class Refusal extends SitemapperError {
  constructor(
    /** `target` if the credentials were not at fault, as with a database that is offline. That locks no account. */
    readonly of: 'credentials' | 'target',
    problem: string,
    cure: string,
  ) {
    super('login', problem, cure);
  }
}

interface Pause {
  problem: string;
  cure: string;
  /** How many refusals in a row. */
  refusals: number;
  until: number;
}

/** Stands between one set of credentials and their server. */
export class LoginGuard {
  private readonly keys: Record<Refusal['of'], string>;
  private acceptedAt = -Infinity;

  constructor(
    /** `credentials` includes the server; `target` is what is opened there. */
    { credentials, target }: { credentials: unknown; target?: string },
    private readonly now = sharedTime,
  ) {
    this.keys = { credentials: fingerprint(credentials), target: fingerprint(credentials, target) };
  }

  /** Runs a login, which throws a `Refusal` if it is refused. During a pause that is thrown again in its place. */
  logIn<T>(attempt: () => Promise<T>): Promise<T> {
    return this.inTurn(attempt, LOGIN_PATIENCE_MS, () => true);
  }

  /** For a request that carries the login. Those run side by side while the server has only just accepted one. */
  send<T>(attempt: () => Promise<T>): Promise<T> {
    return this.inTurn(attempt, REQUEST_PATIENCE_MS, () => this.now() - this.acceptedAt > PROVEN_MS);
  }

  private async inTurn<T>(attempt: () => Promise<T>, patienceMs: number, needsTurn: () => boolean): Promise<T> {
    const { credentials } = this.keys;
    const givesUpAt = this.now() + patienceMs;
    while (needsTurn()) {
      if (takeTurn(credentials) || this.now() > givesUpAt)
        return this.unlessPaused(attempt).finally(() => endTurn(credentials));
      await sleep(TURN_POLL_MS);
    }
    return this.unlessPaused(attempt);
  }

  private async unlessPaused<T>(attempt: () => Promise<T>): Promise<T> {
    const keys = Object.values(this.keys);
    const pause = withPauses((pauses) => keys.map((key) => pauses.get(key)).find((each) => this.isRunning(each)));
    if (pause) throw errorOf(pause);
    try {
      const result = await attempt();
      this.acceptedAt = this.now();
      withPauses((pauses) => {
        // A pause that is running began after this login did, so it stays.
        for (const key of keys) if (!this.isRunning(pauses.get(key))) pauses.delete(key);
      });
      return result;
    } catch (error) {
      throw error instanceof Refusal ? errorOf(this.pauseAfter(error)) : error;
    }
  }

  private pauseAfter({ of, problem, cure = '' }: Refusal): Pause {
    return withPauses((pauses) => {
      const last = pauses.get(this.keys[of]);
      if (last && this.isRunning(last)) return last;
      const refusals = (last?.refusals ?? 0) + 1;
      const pause =
        of === 'credentials'
          ? { cure: `${cure} ${WAY_OUT}`, until: this.now() + backOff(refusals, FIRST_PAUSE_MS, LONGEST_PAUSE_MS) }
          : { cure, until: this.now() + BRIEF_PAUSE_MS };
      pauses.set(this.keys[of], { problem, refusals, ...pause });
      return { problem, refusals, ...pause };
    });
  }

  private isRunning(pause: Pause | undefined): boolean {
    return pause !== undefined && this.now() < pause.until;
  }
}

/** Gives each refused login one more try, for an administrator who has mended it on the server. */
export function endLoginPauses(): void {
  withPauses((pauses) => pauses.clear());
}

function errorOf({ problem, cure }: Pause): SitemapperError {
  return new SitemapperError('login', problem, cure);
}

function withPauses<Result>(use: (pauses: Map<string, Pause>) => Result): Result {
  return withSharedTable('login pauses', use);
}

function takeTurn(key: string): boolean {
  return withSharedTable('login turns', (turns) => {
    const isFree = !turns.has(key);
    turns.set(key, true);
    return isFree;
  });
}

function endTurn(key: string): void {
  withSharedTable('login turns', (turns) => turns.delete(key));
}
