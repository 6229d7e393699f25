import { InvalidArgumentError, Option } from 'commander';
import { normaliseUrl } from '../domain/links.js';
import type { LoadOptions } from '../settings/load.js';
import { PUBLIC_URL_CURE, parsePublicUrl } from '../settings/public-url.js';

/** Each flag is also a variable: --state-dir is SITEMAPPER_STATE_DIR. */
function option(flag: string, value: string, description: string): Option {
  return new Option(`--${flag} <${value}>`, description).env(`SITEMAPPER_${flag.toUpperCase().replaceAll('-', '_')}`);
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function repeatedUrl(text: string, earlier?: string[]): string[] {
  const url = normaliseUrl(text);
  if (url === undefined) throw new InvalidArgumentError('Give a full URL without a password.');
  return repeated(url, earlier);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(text);
}

function parseUrl(text: string): string | undefined {
  // Container settings often pass a variable on empty.
  if (text === '') return undefined;
  const url = parsePublicUrl(text);
  if (url === undefined) throw new InvalidArgumentError(PUBLIC_URL_CURE);
  return url;
}

export const DEFAULT_CONFIG = './mapper.xml';
const DEFAULT_PORT = 8080;

export const config = option('config', 'file', 'the settings').default(DEFAULT_CONFIG);
export const stateDir = option('state-dir', 'folder', 'where the catalogues are kept; beats StateDir');
export const publicUrl = option('public-url', 'url', 'where the world reaches the service; beats PublicUrl').argParser(
  parseUrl,
);
export const host = option('host', 'address', 'the address to listen on').default('127.0.0.1');
export const port = option('port', 'number', 'the port to listen on; 0 takes a free one')
  .argParser(parsePort)
  .default(DEFAULT_PORT);
export const adminPort = option('admin-port', 'number|off', "the console's port")
  .argParser((text) => (text === 'off' ? text : parsePort(text)))
  .default(8081);
export const adminHost = option(
  'admin-host',
  'address',
  "the console's address; any but loopback needs a password",
).default('127.0.0.1');
export const adminPassword = option('admin-password', 'text', "the console's password; prefer the variable");

export interface SettingsFlags {
  config: string;
  publicUrl?: string;
  stateDir?: string;
}

export function loadOptionsOf(flags: SettingsFlags, ownPort = DEFAULT_PORT): LoadOptions {
  return {
    file: flags.config,
    environment: process.env,
    port: ownPort,
    publicUrl: flags.publicUrl || undefined,
    stateDir: flags.stateDir,
  };
}
