import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { draftSettings } from '../commands/init/init.js';
import type { Dialogue, InitOptions } from '../commands/init/plan.js';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import { type Context, DEFAULT_CONFIG, EXIT, print } from './shared.js';

/** Writes a first mapper.xml, and never over another file. */
export async function init(context: Context, thing: string, options: InitOptions): Promise<number> {
  const { config } = options;
  const taken = new SitemapperError(
    'settings',
    `${config} exists, and is left as it is.`,
    'Name a new file with --config.',
  );
  if (existsSync(config)) throw taken;
  const { stdin, stdout, env } = context.process;
  const dialogue = stdin.isTTY && stdout.isTTY ? createConversation(context) : createMonologue(context);
  const text = await draftSettings(thing, options, dialogue, env).finally(dialogue.close);
  try {
    await mkdir(path.dirname(config), { recursive: true });
    await writeFile(config, text, { flag: 'wx' });
  } catch (error) {
    if (hasCode(error, 'EEXIST') && existsSync(config)) throw taken;
    throw new SitemapperError(
      'unreachable',
      `${config} cannot be written (${messageOf(error)}).`,
      'Name another place with --config.',
    );
  }
  const flag = config === DEFAULT_CONFIG ? '' : ` --config "${config}"`;
  const variables = [...new Set(text.match(/(?<=\$\{)\w+/g))];
  print(context, [
    '',
    `Wrote ${config}.`,
    ...variables.map((name) => `It holds no secret: set the environment variable ${name} wherever Sitemapper runs.`),
    'Next:',
    `  sitemapper check${flag}`,
    `  sitemapper serve${flag}`,
  ]);
  return EXIT.ok;
}

/** Without a terminal, every question gets its default. */
function createMonologue(context: Context): Dialogue & { close(): void } {
  return {
    tell: (line) => print(context, [line]),
    ask: async (_, read) => read(''),
    close() {},
  };
}

function createConversation(context: Context): Dialogue & { close(): void } {
  const terminal = createInterface({ input: context.process.stdin, output: context.process.stdout });
  // An iterator keeps what is typed ahead.
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  return {
    ...createMonologue(context),
    async ask(question, read) {
      for (;;) {
        print(context, ['', question]);
        terminal.prompt();
        const { done, value } = await lines.next();
        if (done) throw new SitemapperError('settings', 'Stopped. Nothing was written.');
        try {
          return await read(value.trim());
        } catch (error) {
          if (!hasCode(error, 'settings')) throw error;
          print(context, [messageOf(error)]);
        }
      }
    },
    close: () => terminal.close(),
  };
}
