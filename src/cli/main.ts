#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { SitemapperError } from '../model/errors.js';
import { VERSION } from '../model/version.js';
import { demo } from './demo.js';
import * as options from './options.js';
import { refresh } from './refresh.js';
import { type ServeOptions, serve } from './serve.js';

const FAILED = 1;
const WRONG_USE = 2;

const program = new Command('sitemapper')
  .description('Sitemaps, record pages and robots.txt for collections in Axiell Collections (Adlib)')
  .version(VERSION)
  .exitOverride();

function serveCommand(name: string, hidden: boolean): Command {
  const { config, host, port, publicUrl, stateDir, adminPort } = options;
  const command = program.command(name, { hidden });
  for (const option of [config, host, port, publicUrl, stateDir, adminPort]) command.addOption(option);
  return command;
}

serveCommand('serve', false).description('run the service').action(serve);

// What `npm start` runs.
serveCommand('start', true).action((given: ServeOptions) =>
  given.config !== options.DEFAULT_CONFIG || existsSync(given.config) ? serve(given) : demo(given),
);

program
  .command('demo')
  .description('run the service on a temporary copy of the sample collection')
  .addOption(options.host)
  .addOption(options.port)
  .addOption(options.adminPort)
  .action(demo);

program
  .command('refresh')
  .description('bring the catalogues up to date and exit; safe beside a running service')
  .argument('[name]', 'only this database')
  .option('--full', 'read the source even if it looks unchanged')
  .option('--accept', 'drop the records that are being held, and believe a field that has vanished')
  .addOption(options.config)
  .addOption(options.stateDir)
  .action(refresh);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE;
  } else if (error instanceof SitemapperError) {
    console.error(error.message);
    process.exitCode = error.code === 'settings' ? WRONG_USE : FAILED;
  } else {
    throw error;
  }
}
