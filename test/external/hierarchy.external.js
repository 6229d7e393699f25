import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { Collection } from '../support/collection.js';
import { span } from '../support/files.js';
import { startWebApi } from '../support/webapi-stand-in.js';

const SIZE = 1_000_000;

t.test('at a million records, a parent takes all its descendants with it in one refresh', async (t) => {
  const catalogue = makeCatalogue(t);
  const collection = new Collection(catalogue.clock, span(1, SIZE));
  // Ten parts to each, listed before their parent and naming it by its object number.
  const placeOf = (priref) => SIZE + 1 - priref;
  for (const [priref, record] of collection.records) {
    const place = placeOf(priref);
    Object.assign(record, {
      isPublic: true,
      more: { object_number: `R/${place}`, part_of: place > 9 && `R/${Math.floor(place / 10)}` },
    });
  }
  const standIn = await startWebApi(t, collection);
  catalogue.connect(
    `${standIn.source()}<Browse>false</Browse><Publish><Require field="web"/><RequireParent/></Publish>`,
  );
  const refresher = await catalogue.newRefresher();

  async function publicAfter(change, what) {
    catalogue.clock.now += 60_000;
    if (change) collection.save(placeOf(change.place), change);
    const [asked, startedAt] = [standIn.requests.length, performance.now()];
    t.strictSame((await refresher.run()).problems, []);
    t.comment(`${what}: ${standIn.requests.length - asked} requests, ${Math.round(performance.now() - startedAt)} ms`);
    return catalogue.counts().public;
  }
  t.equal(await publicAfter(undefined, 'the first load'), SIZE);
  t.equal(await publicAfter({ place: 2, isPublic: false }, 'closing a fonds'), SIZE - 111_111);
  t.equal(await publicAfter({ place: 3000, isPublic: false }, 'closing a series'), SIZE - 111_222);
  t.equal(await publicAfter({ place: 3000, isPublic: true }, 'opening the series'), SIZE - 111_111);
  t.equal(await publicAfter({ place: 2, isPublic: true }, 'opening the fonds'), SIZE);
});
