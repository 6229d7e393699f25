// Records what a release stores and answers: node test/release/record.js <its built checkout> <commit> <format>
// It has to be allowed to make the folder that set-up.js names.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Collection } from '../support/collection.js';
import { run, startCommand } from '../support/command.js';
import { makeFolder, mapperXml, span } from '../support/files.js';
import { startOai } from '../support/oai-stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';
import { answersAt, commandsOf, logFormats, metricsAt } from './observe.js';
import * as setUp from './set-up.js';

const [checkout, commit, format] = process.argv.slice(2);
const command = [process.execPath, path.resolve(checkout, 'dist/cli/main.js')];
const endings = [];
const t = { teardown: (ending) => endings.unshift(ending) };
const target = new URL(`./${commit}/`, import.meta.url);
const save = (name, content) => writeFileSync(new URL(name, target), content);

function onPort(port) {
  return (answer) => {
    const server = createServer(answer);
    const listen = server.listen.bind(server);
    return Object.assign(server, { listen: (_, host) => listen(port, host) });
  };
}

async function fingerprints() {
  const from = (file) => import(pathToFileURL(path.resolve(checkout, 'dist', file)));
  const [{ parseSettings }, { selectionOf, presentationOf }, { fingerprint }] = await Promise.all(
    ['settings/load.js', 'refresh/selection.js', 'model/fingerprint.js'].map(from),
  );
  return Object.entries(setUp.FINGERPRINTED).map(([name, xml]) => {
    const [database] = parseSettings(mapperXml([xml]), { file: 'mapper.xml', environment: {} }).settings.databases;
    return [name, selectionOf(database), fingerprint(presentationOf(database)), fingerprint(database.publish)];
  });
}

const collection = new Collection({ now: Date.parse('2024-02-02') }, span(1, 100));
for (const [priref, record] of collection.records) record.embargo = priref % 7 === 0 && 'x';
await startWebApi(t, collection, {}, onPort(setUp.PORTS.webapi));
await startOai(t, collection, {}, onPort(setUp.PORTS.oai));
const files = makeFolder(t, { 'mapper.xml': setUp.settingsXml({ format }) });
const options = { cwd: files.folder, command };
mkdirSync(setUp.FOLDER);
for (const step of [0, 1]) {
  for (const [name, xml] of setUp.exportsAt(step)) writeFileSync(path.join(setUp.FOLDER, name), xml);
  await run(['refresh'], options);
}
rmSync(setUp.FOLDER, { recursive: true });

mkdirSync(target, { recursive: true });
for (const name of files.list('.sitemapper').filter((each) => each.endsWith('.sqlite')))
  save(`${name}.gz`, gzipSync(readFileSync(files.at(`.sitemapper/${name}`))));

files.write('mapper.xml', setUp.settingsXml({ format, access: setUp.AWAY }));
const { url, consoleUrl, output } = await startCommand(t, ['serve', '--port', '0'], options);
const observed = { answers: await answersAt(url, [...setUp.SITEMAP_PATHS, ...setUp.RECORD_PATHS]) };
if (format > 1) {
  Object.assign(observed.answers, await answersAt(url, setUp.OTHER_PATHS));
  observed.metrics = await metricsAt(consoleUrl);
  observed.logs = await logFormats(files, output);
  observed.commands = await commandsOf(t, (args, { cwd }) => run(args, { cwd, command }));
  observed.fingerprints = await fingerprints();
}
save('observed.json', `${JSON.stringify(observed, undefined, 2)}\n`);
for (const ending of endings) await ending();
