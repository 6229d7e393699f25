import { Collection } from '../support/collection.js';
import { PUBLIC_URL, span } from '../support/files.js';

export const RULES = {
  right: { web: 'web', embargo: 'embargo', hidden: 'hidden' },
  'misspelt Require': { web: 'wbe', embargo: 'embargo', hidden: 'hidden' },
  'misspelt Exclude': { web: 'web', embargo: 'embrago', hidden: 'hidden' },
  'misspelt Exclude for pictures': { web: 'web', embargo: 'embargo', hidden: 'hiden' },
  'no Publish': { hidden: 'hidden' },
};

const EDITS = {
  tick: { isPublic: true },
  untick: { isPublic: false },
  embargo: { embargo: 'x' },
  lift: { embargo: false },
  hide: { hidden: 'x' },
  unhide: { hidden: false },
};

/** Whether a record is among that share of all, scattered over the numbers. */
const isAmong = (priref, share) => (priref * 7) % 10 < share * 10;

/** The truth: a collection as its cataloguers mean it, and what a source with a fault makes of it. */
export class Museum {
  static edits = [...Object.keys(EDITS), 'add', 'add under embargo', 'delete'];
  static slips = Object.keys(RULES).slice(1);
  static faults = ['embargo', 'hidden', 'isPublic', 'rows'];

  records = new Map();
  /** `{ lacks, share }` for a field or for rows, or `{ old }` for an earlier state. */
  fault;
  rules = 'right';

  /** As many as `guarded` records are under embargo, and as many others have a hidden picture. */
  constructor(clock, size, guarded) {
    this.source = new Collection(clock, span(1, size));
    for (const [priref, record] of this.source.records) {
      const isGuarded = priref <= 2 * guarded && priref < size - 1;
      const flag = priref % 2 === 0 ? 'hidden' : 'embargo';
      this.records.set(priref, { ...record, isPublic: isGuarded || priref % 10 !== 0, [flag]: isGuarded && 'x' });
    }
    this.next = size + 1;
  }

  get settings() {
    const { web, embargo, hidden } = RULES[this.rules];
    const publish = web ? `<Publish><Require field="${web}"/><Exclude field="${embargo}"/></Publish>` : '';
    return `${publish}<Images field="image" url="https://i.example/{0}"><Exclude field="${hidden}"/></Images>`;
  }

  get isSound() {
    return !this.fault && this.rules === 'right';
  }

  /** The rules are taken to pass the records that are `excused`. */
  isPublic(priref, { excused } = {}) {
    const record = this.records.get(priref);
    return (record?.isPublic === true && !record.embargo) || excused?.(priref) === true;
  }

  /** Whether nothing in the record or in another kept it from being shown, given the records that were. */
  wasOpen(priref, listed) {
    return listed.has(priref);
  }

  liesUnderClosed() {
    return false;
  }

  /** Whether a listed record may be at this URL. */
  mayBeAt(priref, url) {
    return url === `${PUBLIC_URL}/details/collect/${priref}`;
  }

  hasPublicPicture(priref) {
    return this.isPublic(priref) && !this.records.get(priref).hidden;
  }

  where(test) {
    return [...this.records].filter(([priref, record]) => test(record, priref)).map(([priref]) => priref);
  }

  /** Makes that edit to `share` of the records that it would change, or to the nth. Returns their numbers. */
  edit(kind, { nth, share }) {
    const { time: modified } = this.source;
    if (kind.startsWith('add')) {
      const priref = this.next++;
      this.records.set(priref, { title: `Object ${priref}`, isPublic: true, embargo: kind !== 'add' && 'x', modified });
      return [priref];
    }
    const [[field, value] = []] = Object.entries(EDITS[kind] ?? {});
    const fitting = this.where((record) => !field || Boolean(record[field]) !== Boolean(value));
    const chosen = fitting.filter((priref, at) => (share ? isAmong(priref, share) : at === nth % fitting.length));
    for (const priref of chosen) {
      if (field) this.records.set(priref, { ...this.records.get(priref), [field]: value, modified });
      else if (this.records.delete(priref)) this.source.deleted.set(priref, modified);
    }
    return chosen;
  }

  /** Whether the fault keeps this field, or for `rows` the whole record, out of the source. */
  lacks(what, priref) {
    return this.fault?.lacks === what && isAmong(priref, this.fault.share);
  }

  project() {
    const shown = [...(this.fault?.old ?? this.records)].filter(([priref]) => !this.lacks('rows', priref));
    const given = (priref, record) =>
      this.asGiven(priref, record, (field) => !this.lacks(field, priref) && record[field]);
    this.source.show(new Map(shown.map(([priref, record]) => [priref, given(priref, record)])));
  }

  /** `left(field)` is what the fault leaves of a field. */
  asGiven(priref, record, left) {
    const more = { image: `${priref}.jpg`, hidden: left('hidden') };
    return { ...record, isPublic: left('isPublic'), embargo: left('embargo'), more };
  }
}
