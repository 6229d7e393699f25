import { spawn } from 'node:child_process';
import { once } from 'node:events';
import t from 'tap';
import { MAIN, run, startCommand, textAt } from '../support/command.js';
import { makeFolder } from '../support/files.js';
import { locsOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';
import { freePort, shared } from './shared.js';

for (const [name, count] of [
  ['tin-329-grouped.xml', 329],
  ['icn-1072-unstructured.xml', 1072],
  ['amsterdam', 5],
  ['oeaw-1-tagged.dat', 1],
  ['rce-300-terms.csv', 300],
]) {
  t.test(`init, check and serve take ${name} to a sitemap that audit passes`, async (t) => {
    const { folder: cwd } = makeFolder(t);
    t.match(await run(['init', shared(`samples/records/${name}`)], { cwd }), { status: 0 });
    const checked = await run(['check', '--json'], { cwd });
    t.match({ ...checked, ...JSON.parse(checked.stdout) }, { status: 0, databases: [{ counts: { public: count } }] });
    const port = await freePort();
    const { url } = await startCommand(
      t,
      ['serve', '--port', String(port), '--public-url', `http://127.0.0.1:${port}`],
      { cwd },
    );
    const [, index] = /Sitemap: (.*)/.exec(await textAt(`${url}/robots.txt`));
    t.equal((await Promise.all(locsOf(await textAt(index)).map(textAt))).flatMap(locsOf).length, count);
    t.match(await run(['audit', url, '--delay', '0', '--strict']), { status: 0, stdout: 'Nothing is wrong' });
  });
}

t.test('a real adlibweb.xml offers the aliases that give Adlib XML, and publishes none by itself', async (t) => {
  const files = makeFolder(t);
  const init = (...more) =>
    run(['init', shared('samples/settings/rijksmuseum-adlibweb.xml'), ...more], { cwd: files.folder });
  const { status, stdout } = await init();
  t.equal(status, 2);
  t.match(stdout, /OldWebsite {2}\(collect>object\).*OldPeople {2}\(people; probably private\)/s);
  t.notMatch(stdout, /ChoiceWebsite|WriteSharepoint/);
  t.match(await init('--database', 'OldWebsite'), { status: 0 });
  t.match(files.read('mapper.xml').match(/<Location>.*/g), { length: 1, 0: /CMS.data.collect>object</ });
});

t.test('on a terminal init asks, and asks again after an answer that will not do', async (t) => {
  const files = makeFolder(t);
  // util-linux's script gives the command a terminal.
  const command = `"${process.execPath}" "${MAIN}" init "${shared('samples/records/amsterdam')}"`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], { cwd: files.folder });
  t.teardown(() => child.kill());
  const ended = once(child, 'close');
  let screen = '';
  child.stdout.on('data', (text) => {
    screen += text;
  });
  for (const [question, answer] of [
    ['At which URL', 'museum.example'],
    ['such as https://collection', 'https://museum.example'],
    ["museum's name", 'Amsterdam Museum'],
    ['which language', 'nl'],
    ['called in URLs', 'collect'],
    ['are public?', 'all'],
    ['paste the URL', 'https://www.example/object/11?utm_source=x'],
    ['[no pictures]', ''],
  ]) {
    await until(() => screen.includes(question));
    child.stdin.write(`${answer}\n`);
  }
  t.equal((await ended)[0], 0);
  t.match(
    files.read('mapper.xml'),
    /<PublicUrl>https:\/\/museum.example<.*<Site name="Amsterdam Museum".*<Language>nl<.*<Name>collect<.*<Publish all="true"\/>.*<RedirectUrl>https:\/\/www.example\/object\/\{0\}</s,
  );
});
