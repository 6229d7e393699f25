import path from 'node:path';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { rememberLast } from '../platform/caches.js';
import { messageOf } from '../platform/errors.js';
import { escapeControls } from '../platform/escape.js';
import { type Log, onlyNews } from '../platform/log.js';
import type { Settings } from '../settings/settings.js';

interface LoggedRequest {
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
const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
// A write for each line would cost more than the 304 that it tells of.
const GATHER_MS = 50;
const GATHER_CHARACTERS = 64 * 1024;
// Beyond this, lines are dropped, so that a disk which hangs cannot fill the memory.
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
  let lines = '';
  function flush(): void {
    if (stream.destroyed) stream = open();
    if (lines !== '' && stream.writableLength < MAX_UNWRITTEN_BYTES) stream.write(lines);
    lines = '';
  }
  return {
    write(request) {
      if (lines === '') setTimeout(() => lines && flush(), GATHER_MS).unref();
      lines += formatLine(request);
      if (lines.length >= Math.min(GATHER_CHARACTERS, maxKilobytes * 256)) flush();
    },
    close() {
      flush();
      return new Promise((resolve) => stream.end(() => resolve()));
    },
  };
}

const timeOf = rememberLast((milliseconds: number) => new Date(milliseconds).toISOString());
const quotedAgent = rememberLast(quoted);

function formatLine({ client, agent, method, path, status, urls, milliseconds }: LoggedRequest): string {
  const request = quoted(`${method} ${path}`);
  return `${timeOf(Date.now())} ${client} ${quotedAgent(agent)} ${request} ${status} ${urls} URLs ${Math.round(milliseconds)} ms\n`;
}

function quoted(text: string): string {
  const head = text.slice(0, MAX_QUOTED_CHARACTERS);
  return NEEDS_ESCAPE.test(head) ? escapeControls(JSON.stringify(head)) : `"${head}"`;
}
