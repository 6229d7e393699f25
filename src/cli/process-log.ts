import { destination, pino } from 'pino';
import pretty from 'pino-pretty';
import { escapeControls } from '../platform/escape.js';
import type { Log } from '../platform/log.js';

const STANDARD_ERROR = 2;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

/** Logs to standard error: as lines for people on a terminal, as JSON anywhere else. */
export function createProcessLog(): Log {
  const stream = process.stderr.isTTY
    ? pretty({ destination: STANDARD_ERROR, sync: true, ignore: 'pid,hostname', translateTime: 'SYS:HH:MM:ss' })
    : destination({ dest: STANDARD_ERROR, sync: true, maxLength: MAX_UNWRITTEN_BYTES });
  // A full disk or a closed pipe must not stop the service, and there is nowhere left to say so.
  stream.on('error', () => {});
  const logger = pino(
    { formatters: { level: (level) => ({ level }) }, timestamp: pino.stdTimeFunctions.isoTime },
    stream,
  );
  // JSON is one line whatever the message holds; a terminal would obey what a record or request put in it.
  const safe = process.stderr.isTTY ? escapeControls : String;
  return {
    info: (message) => logger.info(safe(message)),
    warn: (message) => logger.warn(safe(message)),
    error: (message) => logger.error(safe(message)),
  };
}
