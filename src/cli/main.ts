#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command, CommanderError, type Option } from 'commander';
import { SitemapperError } from '../platform/errors.js';
import { escapeControls } from '../platform/escape.js';
import { VERSION } from '../platform/version.js';
import * as options from './options.js';
import type { ServeOptions } from './serve.js';

const FAILED = 1;
const WRONG_USE = 2;

const program = new Command('sitemapper')
  .description('Sitemaps, record pages and robots.txt for collections in Axiell Collections (Adlib)')
  .version(VERSION)
  .exitOverride();

const { config, stateDir, publicUrl, host, port, adminPort, adminHost, adminPassword } = options;
const LISTENING = [host, port, adminPort, adminHost, adminPassword];
const SETTINGS = [config, publicUrl, stateDir];

function command(name: string, shared: Option[], hidden = false): Command {
  return shared.reduce((made, option) => made.addOption(option), program.command(name, { hidden }));
}

// Each command is loaded when it is used, so that none waits for another's libraries or carries them.
const serve = async (given: ServeOptions): Promise<void> => (await import('./serve.js')).serve(given);
const demo = async (given: ServeOptions): Promise<void> => (await import('./demo.js')).demo(given);

command('init', [config, publicUrl])
  .description('write a first mapper.xml; on a terminal it asks for what the flags leave open')
  .argument(
    '<thing>',
    'an export, a WebAPI or OAI-PMH URL, a folder of .inf files, an adlibweb.xml, or the mapper.xml of sitemapper.ashx',
  )
  .option('--database <name>', 'a database to publish, or "name>dataset" in quotes; repeats', options.repeated)
  .option('--name <name>', "the database's name in URLs")
  .option('--publish <rule>', 'what is public: field, field=value or all')
  .option('--record-url <url>', "one record's existing page; once for each database", options.repeated)
  .option('--images <place>', "the pictures' folder, or an image server's URL with {0}")
  .option('--webapi <url>', 'read the records through this WebAPI, and not from SQL Server')
  .option('--search <statement>', 'the WebAPI search that finds the public records')
  .option('--user <name>', 'the login for the source; its password is read from SITEMAPPER_SOURCE_PASSWORD')
  .option('--path-map <from=to>', 'where a Windows share is mounted; repeats', options.repeated)
  .action(async (thing, given) => (await import('./init.js')).init(thing, given));

command('check', SETTINGS)
  .description('try the settings against the source, and say what to mend; changes nothing')
  .option('--against <url>', 'an old sitemap index to compare with; repeats', options.repeatedUrl)
  .option('--json', 'print the result as JSON')
  .action(async (given) => (await import('./check.js')).check(given));

command('serve', [...SETTINGS, ...LISTENING])
  .description('run the service')
  .action(serve);

// What `npm start` runs.
command('start', [...SETTINGS, ...LISTENING], true).action((given: ServeOptions) =>
  given.config !== options.DEFAULT_CONFIG || existsSync(given.config) ? serve(given) : demo(given),
);

command('demo', LISTENING).description('run the service on a temporary copy of the sample collection').action(demo);

command('refresh', [config, stateDir])
  .description('bring the catalogues up to date and exit; safe beside a running service')
  .argument('[name]', 'only this database')
  .option('--full', 'read the source even if it looks unchanged')
  .option('--accept', 'let through what is being held; where nothing is, whatever this run would hold')
  .option('--hold <id>', 'with --accept: only if it is still this hold')
  .action(async (name, given) => (await import('./refresh.js')).refresh(name, given));

command('audit', [])
  .description('crawl a live site as a search engine would, and report its faults')
  .argument('<url>', 'the site, its robots.txt, or a sitemap')
  .option('--sample <count>', 'how many pages to fetch', options.wholeNumber(0, 1_000_000), 20)
  .option('--all', 'fetch every page')
  .option('--delay <ms>', 'the pause between requests', options.wholeNumber(0, 60_000), 250)
  .option('--timeout <seconds>', 'how long an answer may take', options.wholeNumber(1, 3600), 30)
  .option('--strict', 'exit with 1 for warnings too')
  .option('--json', 'print the result as JSON')
  .action(async (url, given) => (await import('./audit.js')).audit(url, given));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE;
  } else if (error instanceof SitemapperError) {
    console.error(error.message.split('\n').map(escapeControls).join('\n'));
    process.exitCode = error.code === 'settings' ? WRONG_USE : FAILED;
  } else {
    throw error;
  }
}
