import t from 'tap';
import { SOURCES } from '../support/following.js';
import { volume } from '../support/seed.js';
import { Archive, ArchiveElsewhere } from './archive.js';
import { Museum } from './museum.js';
import { testGate } from './play.js';

for (const [name, start] of Object.entries(SOURCES)) {
  const isLive = name !== 'an export';
  for (const Model of volume([isLive ? Museum : Archive], [Museum, Archive, ArchiveElsewhere])) {
    t.test(`${Model.name} in ${name}`, (t) =>
      testGate(t, start, { Model, isLive, runs: volume(1, isLive ? 4 : 15), largest: volume(30, 260) }),
    );
  }
}
