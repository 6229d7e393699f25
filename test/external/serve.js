import { startCommand } from '../support/command.js';
import { makeFolder, mapperXml } from '../support/files.js';
import { freePort } from './shared.js';

/** The real command on a temporary folder, with its own address as PublicUrl. `databases` may be a function of that. */
export async function serve(t, databases, { path = '', top = '', files } = {}) {
  const port = await freePort();
  const publicUrl = `http://127.0.0.1:${port}${path}`;
  const folder = makeFolder(t, {
    'mapper.xml': mapperXml(
      Array.isArray(databases) ? databases : databases(publicUrl),
      `<PublicUrl>${publicUrl}</PublicUrl>${top}`,
    ),
    ...files,
  });
  return {
    ...folder,
    publicUrl,
    ...(await startCommand(t, ['serve', '--port', String(port)], { cwd: folder.folder })),
  };
}
