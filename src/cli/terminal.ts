import { escapeControls } from '../platform/escape.js';
import { everyFew } from '../platform/timers.js';

const CLEAR_LINE = '\r\x1b[K';
const ON_TERMINAL_MS = 250;
const IN_LOG_MS = 15_000;

/** Lines may quote records and other people's sites, which must not steer the terminal. */
export function print(lines: string[]): void {
  console.log(lines.map(escapeControls).join('\n'));
}

/** Shows how far a job is on standard error: in one line on a terminal, and now and then anywhere else. */
export function createProgress(): { show(text: string): void; clear(): void } {
  const { stderr } = process;
  const write = (text: string): boolean => stderr.write(stderr.isTTY ? `${CLEAR_LINE}${text}` : `${text}\n`);
  return { show: everyFew(stderr.isTTY ? ON_TERMINAL_MS : IN_LOG_MS, write), clear: () => stderr.isTTY && write('') };
}
