import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { wallTime } from '../support/collection.js';
import { makeFolder } from '../support/files.js';
import { listen } from '../support/stand-in.js';
import { until } from '../support/waiting.js';
import { freePort } from './shared.js';

const PROVIDER = fileURLToPath(new URL('oai-provider.pl', import.meta.url));
export const RECORD = '<record xmlns="urn:adlib"><title>[% title | xml %]</title><web>[% web %]</web></record>';

/**
 * Catmandu's provider with the collection's records, for `follow`. It is reached through a relay, which notes the
 * `requests`, and lets `intercept(response, body, query)` answer in its place.
 */
export async function startCatmandu(t, collection, options = {}) {
  const { granularity = 'YYYY-MM-DDThh:mm:ssZ', template = RECORD, identify = String } = options;
  if (spawnSync('perl', ['-MDancer::Plugin::Catmandu::OAI', '-e', '1']).status !== 0)
    throw new Error("Debian's libdancer-plugin-catmandu-oai-perl is missing.");
  const files = makeFolder(t);

  function sync() {
    const header = (priref, time) => ({ _id: identify(priref), priref, stamp: `${wallTime(time)}Z` });
    const live = [...collection.records].map(([priref, { title, isPublic, isUnlisted, modified }]) => ({
      ...header(priref, modified),
      title,
      web: isPublic ? 'x' : '',
      listed: Number(!isUnlisted),
    }));
    const gone = [...collection.deleted].map(([priref, time]) => ({ ...header(priref, time), deleted: 1, listed: 1 }));
    files.write('records.json', JSON.stringify([...live, ...gone].sort((a, b) => a.priref - b.priref)));
  }
  sync();

  const port = await freePort();
  const child = spawn('perl', [PROVIDER, port, granularity, template], {
    cwd: files.folder,
    env: { ...process.env, DANCER_APPDIR: files.folder },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const ended = once(child, 'close');
  t.teardown(() => child.kill() && ended);
  const ask = (path) => fetch(`http://127.0.0.1:${port}${path}`, { headers: { connection: 'close' } });
  await until(() =>
    child.exitCode === null
      ? ask('/oai?verb=Identify').catch(() => undefined)
      : Promise.reject(new Error('The provider ended.')),
  );

  const catmandu = { requests: [], intercept: undefined, sync };
  const relay = createServer(async (request, response) => {
    const query = Object.fromEntries(new URL(request.url, 'http://relay').searchParams);
    catmandu.requests.push(query);
    const answer = await ask(request.url);
    const body = Buffer.from(await answer.arrayBuffer());
    if (!catmandu.intercept?.(response, String(body), query)) response.writeHead(answer.status).end(body);
  });
  const url = `http://127.0.0.1:${await listen(t, relay)}/oai`;
  catmandu.source = (more = 'retries="0"') => `<Source type="oai" url="${url}" prefix="oai_adlib" set="web" ${more}/>`;
  return catmandu;
}
