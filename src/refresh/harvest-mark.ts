import type { HarvestPage } from '../sources/source.js';

// A record's datestamp is set a little before the record can be harvested, and is stored with a fraction.
const OVERLAP_SECONDS = 10;
/** Up to this many records are harvested again and again, in case one more gets the same datestamp. */
const CHEAP_RECORDS = 100;

/** Works out, from the pages of one harvest, where the next should begin. */
export class HarvestMark {
  pages = 0;
  /** A first page that is short is only an estimate that is off. */
  mayHaveMissed = false;
  private startedAt?: number;
  private newest = { stamp: -Infinity, count: 0 };

  constructor(private readonly granularity: number) {}

  note({ records, answeredAt, isShort }: HarvestPage): void {
    this.pages++;
    this.mayHaveMissed = isShort === true && this.pages > 1;
    this.startedAt ??= answeredAt;
    for (const { modification = '' } of records) {
      const stamp = Math.floor(Date.parse(modification) / 1000);
      // One in the future is wrong, and must not make us skip all that comes before it.
      if (stamp > this.newest.stamp && stamp <= answeredAt) this.newest = { stamp, count: 0 };
      if (stamp === this.newest.stamp) this.newest.count++;
    }
  }

  /** Never after the harvest began, since an edit during it may have been missed; and past a bulk edit once that is over. */
  next(previous: number | undefined): number {
    const { stamp, count } = this.newest;
    const latest = (this.startedAt ?? 0) - OVERLAP_SECONDS;
    const wanted = count === 0 ? (previous ?? 0) : count > CHEAP_RECORDS ? stamp + this.granularity : stamp - 1;
    return Math.max(0, Math.min(Math.max(wanted, previous ?? 0), latest));
  }
}
