import t from 'tap';
import { fingerprint } from '#dist/platform/fingerprint.js';
import { layoutOf, selectionOf } from '#dist/refresh/selection.js';
import { parseSettings } from '#dist/settings/load.js';
import { makeFolder, mapperXml } from '../support/files.js';
import { run, startCommand } from '../support/in-process.js';
import { answersAt, commandsOf, logFormats, metricsAt } from './observe.js';
import { AWAY, FINGERPRINTED, settingsXml } from './set-up.js';
import { cataloguesOf, observedOf } from './stored.js';

// What these tests expect was recorded from the releases themselves. More may be added; nothing may go or change.

const released = observedOf('bf23ed9');
const lost = (then, now) => then.filter((each) => !now.includes(each));

async function serveStateOf(t, commit, format) {
  const files = makeFolder(t, { 'mapper.xml': settingsXml({ format, access: AWAY }), ...cataloguesOf(commit) });
  return { files, ...(await startCommand(t, ['serve', '--port', '0'], { cwd: files.folder })) };
}

t.test('settings have their released fingerprints, without which a catalogue would look foreign', async (t) => {
  const found = Object.entries(FINGERPRINTED).map(([name, xml]) => {
    const [database] = parseSettings(mapperXml([xml]), { file: 'mapper.xml', environment: {} }).settings.databases;
    return [name, selectionOf(database), fingerprint(layoutOf(database)), fingerprint(database.publish)];
  });
  t.strictSame(found, released.fingerprints);
});

t.test('catalogues of format 2 give the released answers, metrics and logs, with every source away', async (t) => {
  const { files, url, consoleUrl, output } = await serveStateOf(t, 'bf23ed9', 2);
  t.strictSame(await answersAt(url, Object.keys(released.answers)), released.answers);
  t.strictSame(lost(released.metrics, await metricsAt(consoleUrl)), []);
  t.strictSame(await logFormats(files, output), released.logs);
});

t.test('catalogues of format 1 give the answers of their release, with every source away', async (t) => {
  const { answers } = observedOf('b6deedb');
  const { url } = await serveStateOf(t, 'b6deedb', 1);
  t.strictSame(await answersAt(url, Object.keys(answers)), answers);
});

t.test('the commands keep their flags, their variables and the keys of their JSON', async (t) => {
  const found = await commandsOf(t, run);
  for (const [name, then] of Object.entries(released.commands)) t.strictSame(lost(then, found[name]), [], name);
});
