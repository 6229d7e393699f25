import t from 'tap';
import { volume } from '../support/seed.js';
import { startWebApi } from '../support/webapi-stand-in.js';
import { testGate } from './play.js';

t.test('a WebAPI', (t) => testGate(t, startWebApi, { isLive: true, runs: volume(1, 3), largest: volume(110, 260) }));

t.test('a WebAPI whose listings omit fields', (t) =>
  testGate(t, (t, collection) => startWebApi(t, collection, { briefFields: ['priref', 'title'] }), {
    isLive: true,
    runs: 1,
    largest: volume(30, 260),
  }),
);
