import { symlinkSync } from 'node:fs';
import t from 'tap';
import { listExportFiles } from '#dist/sources/files/export-files.js';
import { exportXml, makeFolder } from '../support/files.js';

// Apart from file-source.test.js, because that also runs under Wine, which has no links.

t.test('a link that leads nowhere is named, and is not passed over', async (t) => {
  const { at, folder } = makeFolder(t, { 'a.xml': exportXml([1]) });
  // A junction is the kind of link that Windows lets anyone make.
  symlinkSync(at('unmounted'), at('latest.xml'), 'junction');
  for (const path of [folder, at('latest.xml'), at('latest.xml/inner.xml')])
    await t.rejects(listExportFiles(path), {
      code: 'unreachable',
      message: /latest\.xml is a link to .*unmounted.?, which does not/,
    });
});
