import path from 'node:path';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { messageOf } from '../model/errors.js';
import { escapeControls } from '../model/escape.js';
import { type Log, onlyNews } from '../model/log.js';
import type { Settings } from '../settings/settings.js';

export interface LoggedRequest {
  client: string;
  agent: string;
  method: string;
  path: string;
  status: number;
  urls: number;
  milliseconds: number;
}

export interface RequestLog {
  write(request: LoggedRequest): void;
  close(): Promise<void>;
}

const MAX_QUOTED_CHARACTERS = 300;
// What a disk that does not answer may leave waiting in memory.
const MAX_UNWRITTEN_BYTES = 4 * 1024 * 1024;

/** The `LogFile`. One that cannot be written is reported once, tried again with the next line, and fails no request. */
export function openRequestLog({ file, maxKilobytes, keep }: Settings['log'], log: Log): RequestLog {
  const warn = onlyNews((line) => log.warn(line));

  function open(): RotatingFileStream {
    return createStream(path.basename(file), { path: path.dirname(file), size: `${maxKilobytes}K`, rotate: keep }).on(
      'error',
      (error) => {
        warn([`${file} cannot be written (${messageOf(error)}). Let the service write there, or change <LogFile>.`]);
      },
    );
  }

  let stream = open();
  return {
    write(request) {
      if (stream.destroyed) stream = open();
      if (stream.writableLength < MAX_UNWRITTEN_BYTES) stream.write(formatLine(request));
    },
    close: () => new Promise((resolve) => stream.end(() => resolve())),
  };
}

function formatLine({ client, agent, method, path, status, urls, milliseconds }: LoggedRequest): string {
  const request = quoted(`${method} ${path}`);
  return `${new Date().toISOString()} ${client} ${quoted(agent)} ${request} ${status} ${urls} URLs ${Math.round(milliseconds)} ms\n`;
}

function quoted(text: string): string {
  return escapeControls(JSON.stringify(text.slice(0, MAX_QUOTED_CHARACTERS)));
}
