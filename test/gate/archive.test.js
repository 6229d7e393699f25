import t from 'tap';
import { SOURCES } from '../support/following.js';
import { volume } from '../support/seed.js';
import { Archive, ArchiveElsewhere } from './archive.js';
import { testGate } from './play.js';

for (const [name, start] of Object.entries(SOURCES)) {
  const isLive = name !== 'an export';
  for (const Model of volume([isLive ? ArchiveElsewhere : Archive], [Archive, ArchiveElsewhere])) {
    t.test(`${Model.name} in ${name}`, (t) =>
      testGate(t, start, { Model, isLive, runs: volume(1, isLive ? 3 : 10), largest: volume(30, 260) }),
    );
  }
}
