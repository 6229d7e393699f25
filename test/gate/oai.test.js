import t from 'tap';
import { startOai } from '../support/oai-stand-in.js';
import { volume } from '../support/seed.js';
import { testGate } from './play.js';

t.test('an OAI repository', (t) =>
  testGate(t, startOai, { isLive: true, runs: volume(1, 4), largest: volume(110, 260) }),
);
