import { decodeText } from '../platform/encoding.js';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import { Share } from '../platform/files/share.js';
import { type Environment, parseDocument, readValues } from './document.js';
import { Problems } from './problems.js';
import { type Overrides, resolveSettings } from './resolve.js';
import type { Settings } from './settings.js';

export interface LoadOptions extends Overrides {
  file: string;
  environment: Environment;
}

const MAX_SETTINGS_BYTES = 1024 * 1024;

export interface LoadedSettings {
  settings: Settings;
  warnings: string[];
}

/** Throws one error with a line for each thing that is wrong. */
export async function loadSettings(options: LoadOptions): Promise<LoadedSettings> {
  return parseSettings(await readSettingsText(options.file), options);
}

export function parseSettings(text: string, options: LoadOptions): LoadedSettings {
  const problems = new Problems(options.file);
  if (text.trim() === '')
    throw new SitemapperError('settings', `${options.file} is empty.`, 'Start from mapper.example.xml.');
  const root = parseDocument(text, problems);
  // What a flag replaces is not read, so it may name a variable that is not set here.
  if (options.publicUrl) root.drop('PublicUrl');
  if (options.stateDir) root.drop('StateDir');
  const settings = resolveSettings(readValues(root, options.environment), root, options);
  if (problems.hasErrors) throw problems.toError();
  return { settings, warnings: problems.warnings };
}

export async function readSettingsText(file: string): Promise<string> {
  const share = Share.at(file);
  try {
    if ((await share.call('describe', file)).size > MAX_SETTINGS_BYTES)
      throw new Error('it is over 1 MB long. Name your mapper.xml with --config.');
    return decodeText(await share.call('read', file));
  } catch (error) {
    const reason = hasCode(error, 'ENOENT')
      ? 'does not exist. Name your mapper.xml with --config, make one with "sitemapper init", or try "sitemapper demo" first.'
      : `cannot be read: ${messageOf(error)}`;
    throw new SitemapperError('settings', `${file} ${reason}`);
  }
}
