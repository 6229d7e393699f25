import assert from 'node:assert/strict';

// The promises of docs/records.md, written from that page and not from the code.

const WEEK_MS = 7 * 86_400_000;
const isMost = (part, whole, plausible) => part > plausible && part > whole / 2;
const numbersIn = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, priref]) => Number(priref)))];

/** Keeps track of one field that withholds: what the service has seen of it, and what it cannot be blamed for. */
class Guarded {
  /** The records in which the source has shown it, each with the date that it then had. */
  seen = new Map();
  excused = new Set();
  /** How often it has gone from a record since the last accept, truly or by a fault. */
  lapses = new Set();

  constructor(field, slips, isGuarded = (record) => record[field]) {
    Object.assign(this, { field, slips, isGuarded });
  }

  /** `wasShown` tells which records showed what this field withholds, before this step. */
  follow(museum, wasShown, isLive) {
    const { field } = this;
    const isPresent = (priref) => museum.source.records.has(priref) && (field !== 'hidden' || museum.isPublic(priref));
    const guarded = museum.where(this.isGuarded);
    for (const priref of this.seen.keys()) {
      if (!guarded.includes(priref) || museum.lacks(field, priref)) this.lapses.add(priref);
      if (!guarded.includes(priref)) this.seen.delete(priref);
    }
    const hasSlip = this.slips.includes(museum.rules);
    const masked = guarded.filter((priref) => hasSlip || museum.lacks(field, priref));
    const known = masked.filter((priref) => this.seen.has(priref) && isPresent(priref));
    const unedited = known.filter((priref) => this.seen.get(priref) === museum.records.get(priref).modified);
    const mustHold = hasSlip
      ? masked.some((priref) => this.seen.has(priref))
      : isMost(known.length, guarded.length, 10) || (isLive && museum.fault?.share === 1 && unedited.length > 1);
    // A record that is public when it gets the field looks no different if the field is not given.
    for (const priref of masked) if (!mustHold || wasShown(priref)) this.excused.add(priref);
    for (const priref of this.excused) this.seen.delete(priref);
    if (museum.fault?.old || museum.rules !== 'right') return;
    for (const priref of guarded.filter((each) => isPresent(each) && !masked.includes(each) && !this.excused.has(each)))
      this.seen.set(priref, museum.records.get(priref).modified);
  }
}

export class Promises {
  embargo = new Guarded('embargo', ['misspelt Exclude', 'no Publish']);
  hidden = new Guarded('hidden', ['misspelt Exclude for pictures']);
  parent = new Guarded('parent', [], (_, priref) => this.museum.liesUnderClosed(priref));
  /** Private records of which neither the source nor the rules can tell that. */
  unknowable = new Set();
  last = { listed: new Set(), titles: [], pictures: [] };
  counts = [];
  highest = 0;
  /** A hold that no fault explains may come of this: an export that has lost its latest record looks older. */
  hasDeletion = false;

  constructor(museum, isLive) {
    Object.assign(this, { museum, isLive });
  }

  /** After a fault, the source has been read whole again. */
  forgive() {
    for (const excuses of [this.embargo.excused, this.hidden.excused, this.parent.excused, this.unknowable])
      excuses.clear();
  }

  /** After an accept, a change of rules or a jump of the clock, the count of a week starts anew. */
  forgetCounts() {
    this.counts = [];
  }

  accepted() {
    this.forgetCounts();
    this.hasDeletion = false;
  }

  /** Nothing private is shown, and nothing public is dropped, beyond what the thresholds let through. */
  check({ listed, urls, statuses, text, indexStatus }, isHeld, now) {
    const { museum, last, isLive } = this;
    const titles = numbersIn(text, /Object (\d+)/g);
    const pictures = numbersIn(text, /i\.example\/(\d+)\.jpg/g);
    for (const guarded of [this.embargo, this.parent])
      guarded.follow(museum, (priref) => museum.wasOpen(priref, last.listed), isLive);
    this.hidden.follow(museum, (priref) => last.pictures.includes(priref), isLive);
    // A fault that leaves a record out, or gives it as it was, keeps quiet about what has been done to it since.
    for (const priref of last.titles)
      if (museum.fault?.old || (isLive && museum.lacks('rows', priref))) this.unknowable.add(priref);
    // A record that loses its link while its parent is open looks like one that has been taken out of it.
    for (const priref of museum.where((_, each) => museum.lacks('parent', each) && museum.wasOpen(each, last.listed)))
      this.parent.excused.add(priref);
    if (museum.rules === 'no Publish') this.excuseUnticked();

    const isExcused = (priref) => this.embargo.excused.has(priref) || this.unknowable.has(priref);
    const isLoose = (priref) => this.parent.excused.has(priref) || this.unknowable.has(priref);
    const isPrivate = (priref) => !museum.isPublic(priref, { excused: isExcused, loose: isLoose });
    assert.deepEqual(titles.filter(isPrivate), [], 'private records are shown');
    assert.deepEqual(
      [...listed].filter((priref) => isPrivate(priref) && !(isHeld && last.listed.has(priref))),
      [],
      'private records are listed',
    );
    const isHidden = (priref) => museum.records.get(priref)?.hidden && !this.hidden.excused.has(priref);
    assert.deepEqual(
      pictures.filter(
        (priref) => isPrivate(priref) || (isHidden(priref) && museum.isPublic(priref) && !isExcused(priref)),
      ),
      [],
      'private pictures are shown',
    );

    const dropped = [...last.listed].filter((priref) => museum.isPublic(priref) && !listed.has(priref));
    const high = Math.max(0, ...this.counts.filter(({ at }) => at > now - WEEK_MS).map(({ count }) => count));
    const isAllowed = museum.fault?.lacks && listed.size > 0 && !isMost(high - listed.size, high, 100);
    assert.ok(dropped.length === 0 || isAllowed, `public records are dropped: ${dropped}`);
    assert.equal(new Set(urls.values()).size, urls.size, 'a URL is listed twice');
    assert.equal(indexStatus, listed.size > 0 ? 200 : 404);
    for (const [priref, status] of statuses)
      assert.equal(status === 404, !listed.has(priref), `page ${priref}: ${status}`);

    if (!isHeld) this.counts.push({ at: now, count: listed.size });
    this.highest = Math.max(this.highest, listed.size);
    this.last = { listed, urls, titles, pictures };
  }

  /** With no fault, only a true change that is as sweeping as one may be held. */
  checkHold(problem) {
    const { museum } = this;
    const count = museum.where((_, priref) => museum.isPublic(priref)).length;
    const isExplained =
      (/Holding/.test(problem) && (count === 0 || this.highest - count > 100)) ||
      (/embargo has vanished/.test(problem) && this.embargo.lapses.size > 10) ||
      (/hidden has vanished/.test(problem) && this.hidden.lapses.size > 10) ||
      (/link to a parent .* has vanished/.test(problem) && this.parent.lapses.size > 10) ||
      (/clock has leapt/.test(problem) && museum.hasLeapt) ||
      (/seems to be older/.test(problem) && this.hasDeletion);
    assert.ok(isExplained, `a true change is held: ${problem}`);
  }

  /** With no fault and no hold, the answers are the truth. */
  checkEqual() {
    const { museum, last } = this;
    const sorted = (numbers) => [...numbers].sort((a, b) => a - b);
    const published = museum.where((_, priref) => museum.isPublic(priref));
    assert.deepEqual(sorted(last.listed), published, 'the sitemap is not the truth');
    assert.deepEqual(sorted(last.titles), published, 'the lists are not the truth');
    for (const [priref, url] of last.urls) assert.ok(museum.mayBeAt(priref, url, last.urls), `${priref} is at ${url}`);
    const illustrated = published.filter((priref) => museum.hasPublicPicture(priref));
    assert.deepEqual(sorted(last.pictures), illustrated, 'the pictures are not the truth');
  }

  /** Without rules, a listed record that loses its tick looks no different. Nor is an edit that releases nothing a slip. */
  excuseUnticked() {
    const { museum, last } = this;
    const unticked = museum.where(({ isPublic }) => !isPublic);
    const releasesAny = unticked.some((priref) => museum.source.records.has(priref) && !last.listed.has(priref));
    for (const priref of unticked) if (last.listed.has(priref) || !releasesAny) this.unknowable.add(priref);
  }
}
