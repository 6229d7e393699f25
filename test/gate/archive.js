import { wallTime } from '../support/collection.js';
import { PUBLIC_URL } from '../support/files.js';
import { Museum, RULES } from './museum.js';

const DAY = 86_400;
const FAR_DAYS = 200;

/** The truth again, with embargoes that end, records that are parts of others, and our pages at the object numbers. */
export class Archive extends Museum {
  static edits = [...Museum.edits, 'move', 'move', 'renumber', 'unnumber', 'copy a number'];
  // Without rules, a live source's fields may not be put in links at all.
  static slips = Museum.slips.filter((slip) => slip !== 'no Publish');
  static faults = [...Museum.faults, 'parent', 'number'];
  site = PUBLIC_URL;
  hasLeapt = false;

  constructor(clock, size, guarded) {
    super(clock, size, guarded);
    this.clock = clock;
    for (const [priref, record] of this.records) {
      const parent = priref % 4 === 3 ? (priref + 1) / 4 : undefined;
      this.records.set(priref, {
        ...record,
        parent,
        number: `N ${priref}/0`,
        until: this.endOfEmbargo(priref, record),
      });
    }
  }

  get settings() {
    const { web, embargo, hidden } = RULES[this.rules];
    return `<TimeZone>UTC</TimeZone>
      <Publish>
        <Require field="${web}"><Value>x</Value><Value>yes</Value></Require>
        <Exclude field="${embargo}" notBefore="today"/><RequireParent/>
      </Publish>
      <Images field="image" url="https://i.example/{0}"><Exclude field="${hidden}" startsWith="X"/></Images>
      <RedirectUrl>${this.site}/object/{object_number}</RedirectUrl><StyleSheet>builtin:page</StyleSheet><Browse>true</Browse>`;
  }

  /** A clock that is a year ahead is a fault here. */
  get isSound() {
    return super.isSound && this.clock.skew <= 0;
  }

  /** The records that are `loose` are taken to have no parent. */
  isPublic(priref, { excused, loose } = {}) {
    const met = new Set();
    for (let at = priref; at !== undefined; at = loose?.(at) ? undefined : this.records.get(at)?.parent) {
      if (met.has(at) || !super.isPublic(at, { excused })) return false;
      met.add(at);
    }
    return true;
  }

  liesUnderClosed(priref) {
    const { parent } = this.records.get(priref);
    return parent !== undefined && !Archive.prototype.isPublic.call(this, parent);
  }

  /** A record is at its number only if it has no object number, or another has been given that. */
  mayBeAt(priref, url, urls) {
    const { number } = this.records.get(priref);
    const own = number && `${this.site}/object/${encodeURIComponent(number)}`;
    return url === own || (super.mayBeAt(priref, url) && (!own || [...urls.values()].includes(own)));
  }

  edit(kind, which) {
    const numbers = [...this.records.keys()];
    const [chosen, other] = [which.nth, which.nth * 7 + 3].map((nth) => numbers[nth % numbers.length]);
    const change = {
      move: () => ({ parent: which.nth % 5 === 0 ? undefined : other }),
      renumber: () => ({ number: `N ${chosen}/${this.source.time}` }),
      unnumber: () => ({ number: undefined }),
      'copy a number': () => ({ number: this.records.get(other).number }),
    }[kind];
    const edited = change ? [chosen].filter(Boolean) : super.edit(kind, which);
    for (const priref of edited.filter((each) => this.records.has(each))) {
      const record = this.records.get(priref);
      const added = kind.startsWith('add') && { number: `N ${priref}/0`, parent: which.nth % 2 ? other : undefined };
      const until = /embargo|lift/.test(kind) ? this.endOfEmbargo(priref, record) : record.until;
      this.records.set(priref, { ...record, ...added, ...change?.(), until, modified: this.source.time });
    }
    return edited;
  }

  /** Embargoes end as the days pass, with no edit. */
  project() {
    this.hasLeapt ||= this.clock.skew > 0;
    for (const [priref, record] of this.records)
      if (record.embargo && record.until < this.dayIn(0)) this.records.set(priref, { ...record, embargo: false });
    super.project();
  }

  asGiven(priref, record, left) {
    const given = super.asGiven(priref, record, left);
    const more = { ...given.more, object_number: left('number'), 'part_of_reference.lref': left('parent') };
    return { ...given, embargo: !this.lacks('embargo', priref) && record.until, more };
  }

  endOfEmbargo(priref, { embargo }) {
    return embargo ? this.dayIn([0, 3, FAR_DAYS, FAR_DAYS, FAR_DAYS][priref % 5]) : undefined;
  }

  dayIn(days) {
    return wallTime(this.source.time + days * DAY).slice(0, 10);
  }
}

/** On another site, a record without an object number is not listed, though its parts are. */
export class ArchiveElsewhere extends Archive {
  static edits = Archive.edits.filter((kind) => kind !== 'copy a number');
  site = 'https://archive.example';

  isPublic(priref, options) {
    const hasAddress = this.records.get(priref)?.number !== undefined || options?.loose?.(priref);
    return Boolean(hasAddress) && super.isPublic(priref, options);
  }

  wasOpen(priref, listed) {
    return listed.has(priref) || this.records.get(priref)?.number === undefined;
  }
}
