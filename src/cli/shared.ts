import { escapeControls } from '../platform/escape.js';
import { everyFew } from '../platform/timers.js';
import type { Background } from '../runtime/background.js';
import type { LoadOptions } from '../settings/load.js';

/** What a command uses of its process. It is passed in, so that a test can run a command without starting one. */
export interface Context {
  process: Pick<NodeJS.Process, 'env' | 'stdin' | 'stdout' | 'stderr' | 'on'>;
  console: Console;
  /** Worker threads and real intervals, unless given. */
  background?: Background;
}

export const EXIT = { ok: 0, failed: 1, wrongUse: 2 };
export const DEFAULT_CONFIG = './mapper.xml';
export const DEFAULT_PORT = 8080;

export interface SettingsFlags {
  config: string;
  publicUrl?: string;
  stateDir?: string;
}

export function loadOptionsOf({ process }: Context, flags: SettingsFlags, ownPort = DEFAULT_PORT): LoadOptions {
  return {
    file: flags.config,
    environment: process.env,
    port: ownPort,
    publicUrl: flags.publicUrl || undefined,
    stateDir: flags.stateDir,
  };
}

/** Lines may quote records and other people's sites, which must not steer the terminal. */
export function print({ console }: Context, lines: string[]): void {
  console.log(lines.map(escapeControls).join('\n'));
}

export function printJson({ console }: Context, value: object): void {
  console.log(JSON.stringify(value, undefined, 2));
}

const CLEAR_LINE = '\r\x1b[K';
const ON_TERMINAL_MS = 250;
const IN_LOG_MS = 15_000;

/** Shows how far a job is on standard error: in one line on a terminal, and now and then anywhere else. */
export function createProgress({ process: { stderr } }: Context): { show(text: string): void; clear(): void } {
  const write = (text: string): boolean => stderr.write(stderr.isTTY ? `${CLEAR_LINE}${text}` : `${text}\n`);
  return { show: everyFew(stderr.isTTY ? ON_TERMINAL_MS : IN_LOG_MS, write), clear: () => stderr.isTTY && write('') };
}
