import type { HarvestTimes } from '../../../catalogue/checkpoints.js';
import type { HarvestPage } from '../../../sources/source.js';

// A record's datestamp is set a little before the record can be harvested, and is stored with a fraction.
const OVERLAP_SECONDS = 10;
/** Up to this many records are harvested again and again, in case one more gets the same datestamp. */
const CHEAP_RECORDS = 100;

/** Works out, from the pages of one harvest, where the next should begin. */
export class NextHarvest {
  pages = 0;
  /** Whether the list ended early. If it had only one page, the announced count is taken for a wrong estimate. */
  mayHaveMissed = false;

  constructor(
    private readonly granularity: number,
    readonly times: HarvestTimes = { newest: 0, withNewest: 0 },
  ) {}

  note({ records, answeredAt, isShort }: HarvestPage): void {
    const { times } = this;
    this.pages++;
    this.mayHaveMissed = isShort === true && this.pages > 1;
    times.startedAt ??= answeredAt;
    for (const { modification = '' } of records) {
      const stamp = Math.floor(Date.parse(modification) / 1000);
      // One in the future is wrong, and must not make us skip all that comes before it.
      if (stamp > times.newest && stamp <= answeredAt) [times.newest, times.withNewest] = [stamp, 0];
      if (stamp === times.newest) times.withNewest++;
    }
  }

  /**
   * Never later than this harvest began, since an edit during it may have been missed. A bulk edit is skipped once it
   * is over.
   */
  beginsAt(previous = 0): number {
    const { startedAt = 0, newest, withNewest } = this.times;
    const wanted = withNewest > CHEAP_RECORDS ? newest + this.granularity : newest - 1;
    return Math.max(0, Math.min(Math.max(wanted, previous), startedAt - OVERLAP_SECONDS));
  }
}
