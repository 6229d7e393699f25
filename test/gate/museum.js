import { Collection } from '../support/collection.js';
import { span } from '../support/files.js';

const RULES = {
  right: { web: 'web', embargo: 'embargo', hidden: 'hidden' },
  'misspelt Require': { web: 'wbe', embargo: 'embargo', hidden: 'hidden' },
  'misspelt Exclude': { web: 'web', embargo: 'embrago', hidden: 'hidden' },
  'misspelt Exclude for pictures': { web: 'web', embargo: 'embargo', hidden: 'hiden' },
  'no Publish': { hidden: 'hidden' },
};
export const SLIPS = Object.keys(RULES).slice(1);

const EDITS = {
  tick: { isPublic: true },
  untick: { isPublic: false },
  embargo: { embargo: 'x' },
  lift: { embargo: false },
  hide: { hidden: 'x' },
  unhide: { hidden: false },
};
export const EDIT_KINDS = [...Object.keys(EDITS), 'add', 'add under embargo', 'delete'];

/** Whether a record is among that share of all, scattered over the numbers. */
const isAmong = (priref, share) => (priref * 7) % 10 < share * 10;

/** The truth: a collection as its cataloguers mean it, and what a source with a fault makes of it. */
export class Museum {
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
    this.project();
  }

  get settings() {
    const { web, embargo, hidden } = RULES[this.rules];
    const publish = web ? `<Publish><Require field="${web}"/><Exclude field="${embargo}"/></Publish>` : '';
    return `${publish}<Images field="image" url="https://i.example/{0}"><Exclude field="${hidden}"/></Images>`;
  }

  get isSound() {
    return !this.fault && this.rules === 'right';
  }

  isPublic(priref) {
    const record = this.records.get(priref);
    return record?.isPublic === true && !record.embargo;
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
    const unless = (field, priref, record) => !this.lacks(field, priref) && record[field];
    const projected = shown.map(([priref, record]) => [
      priref,
      {
        ...record,
        isPublic: unless('isPublic', priref, record),
        embargo: unless('embargo', priref, record),
        more: { image: `${priref}.jpg`, hidden: unless('hidden', priref, record) },
      },
    ]);
    this.source.show(new Map(projected));
  }
}
