import { span } from './files.js';

export const WEB_RULE = '<Publish><Require field="web"/></Publish>';

/** The records behind a stand-in source. `modified` is in seconds, on a wall clock that is `offset` ahead of UTC. */
export class Collection {
  records = new Map();
  /** When each deleted record went. */
  deleted = new Map();
  offset = 0;
  #sorted;

  /** Its records were last edited one a minute, up to two days ago. Every tenth is not for the web. */
  constructor(clock, numbers = span(1, 30)) {
    this.clock = clock;
    const newest = this.time - 2 * 86_400;
    for (const [at, priref] of numbers.entries()) {
      this.records.set(priref, {
        title: `Object ${priref}`,
        isPublic: priref % 10 !== 0,
        modified: newest - (numbers.length - at) * 60,
      });
    }
  }

  get time() {
    return Math.floor(this.clock.now / 1000) + this.offset;
  }

  get numbers() {
    this.#sorted ??= [...this.records.keys()].sort((a, b) => a - b);
    return this.#sorted;
  }

  get publicNumbers() {
    return this.numbers.filter((priref) => this.records.get(priref).isPublic);
  }

  save(priref, changes) {
    if (!this.records.has(priref)) this.#sorted = undefined;
    this.deleted.delete(priref);
    this.records.set(priref, {
      title: `Object ${priref}`,
      isPublic: true,
      ...this.records.get(priref),
      modified: this.time,
      ...changes,
    });
  }

  /** Gives it other records, as a fault does: no deletion is noted. */
  show(records) {
    this.records = records;
    this.#sorted = undefined;
  }

  delete(priref) {
    if (this.records.delete(priref)) this.deleted.set(priref, this.time);
    this.#sorted = undefined;
  }
}

export const wallTime = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 19);

/** An element for each field that has a value. */
export const fieldsXml = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => (value ? `<${name}>${value}</${name}>` : ''))
    .join('');
