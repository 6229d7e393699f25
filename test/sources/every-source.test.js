import t from 'tap';
import { startExport } from '../support/export-stand-in.js';
import { startOai } from '../support/oai-stand-in.js';
import { testSource } from '../support/source-suite.js';
import { startWebApi } from '../support/webapi-stand-in.js';

const ODD_WEBAPI = {
  pageCap: 7,
  isShuffled: true,
  hasEmptyError: true,
  omitsEmptyList: true,
  has12HourClock: true,
  briefFields: ['priref'],
};

const SOURCES = {
  'an XML export': (t, collection) => startExport(t, collection, 'xml'),
  'a tagged export': (t, collection) => startExport(t, collection, 'dat'),
  'a CSV export': (t, collection) => startExport(t, collection, 'csv'),
  'a WebAPI': (t, collection) => startWebApi(t, collection, { pageCap: 100 }),
  'a WebAPI with every quirk': (t, collection) => startWebApi(t, collection, { ...ODD_WEBAPI }),
  'an OAI repository': (t, collection) => startOai(t, collection),
  'an OAI repository with every quirk': (t, collection) =>
    startOai(t, collection, { pageSize: 10, takesDaysOnly: true, hidesDeletions: true, hasSingleUseTokens: true }),
};

for (const [name, start] of Object.entries(SOURCES)) t.test(name, async (t) => testSource(t, start));
