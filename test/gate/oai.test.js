import t from 'tap';
import { startOai } from '../support/oai-stand-in.js';
import { testGate } from './play.js';

t.test('an OAI repository', (t) => testGate(t, startOai, { isLive: true, runs: 4 }));
