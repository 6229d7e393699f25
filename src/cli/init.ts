import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { draftSettings } from '../commands/init/init.js';
import type { Dialogue, InitOptions } from '../commands/init/plan.js';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import { DEFAULT_CONFIG } from './options.js';
import { print } from './terminal.js';

/** Writes a first mapper.xml, and never over another file. */
export async function init(thing: string, options: InitOptions): Promise<void> {
  const { config } = options;
  const taken = new SitemapperError(
    'settings',
    `${config} exists, and is left as it is. Name a new file with --config.`,
  );
  if (existsSync(config)) throw taken;
  const dialogue = process.stdin.isTTY && process.stdout.isTTY ? createConversation() : MONOLOGUE;
  const text = await draftSettings(thing, options, dialogue, process.env).finally(dialogue.close);
  try {
    await mkdir(path.dirname(config), { recursive: true });
    await writeFile(config, text, { flag: 'wx' });
  } catch (error) {
    if (hasCode(error, 'EEXIST') && existsSync(config)) throw taken;
    throw new SitemapperError(
      'unreachable',
      `${config} cannot be written (${messageOf(error)}). Name another place with --config.`,
    );
  }
  const flag = config === DEFAULT_CONFIG ? '' : ` --config "${config}"`;
  const variables = [...new Set(text.match(/(?<=\$\{)\w+/g))];
  print([
    '',
    `Wrote ${config}.`,
    ...variables.map((name) => `It holds no secret: set the environment variable ${name} wherever Sitemapper runs.`),
    'Next:',
    `  sitemapper check${flag}`,
    `  sitemapper serve${flag}`,
  ]);
}

const MONOLOGUE: Dialogue & { close(): void } = {
  tell: (line) => print([line]),
  ask: async (_, read) => read(''),
  close() {},
};

function createConversation(): typeof MONOLOGUE {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // An iterator keeps what is typed ahead.
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  return {
    tell: MONOLOGUE.tell,
    async ask(question, read) {
      for (;;) {
        print(['', question]);
        terminal.prompt();
        const { done, value } = await lines.next();
        if (done) throw new SitemapperError('settings', 'Stopped. Nothing was written.');
        try {
          return read(value.trim());
        } catch (error) {
          if (!hasCode(error, 'settings')) throw error;
          print([messageOf(error)]);
        }
      }
    },
    close: () => terminal.close(),
  };
}
