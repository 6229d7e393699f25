import { Console } from 'node:console';
import { EventEmitter } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { runCommand } from '#dist/cli/program.js';
import { IN_THIS_THREAD } from './background.js';
import { untilListening } from './command.js';

// As command.js, but in this process. Commands that run at the same time must have the same `cwd`.

process.env.SITEMAPPER_ADMIN_PORT = '0';
const HOME = process.cwd();
let running = 0;

function launch(args, { cwd = HOME } = {}) {
  const output = { stdout: '', stderr: '' };
  const collect = (name) =>
    new Writable({
      write(bytes, _, done) {
        output[name] += bytes;
        done();
      },
    });
  const streams = { stdin: Readable.from([]), stdout: collect('stdout'), stderr: collect('stderr') };
  const child = Object.assign(new EventEmitter(), streams, { env: process.env, kill: (signal) => child.emit(signal) });
  process.chdir(cwd);
  running++;
  const ended = runCommand(args, { process: child, console: new Console(streams), background: IN_THIS_THREAD })
    .then((status) => ({ status, ...output }))
    .finally(() => --running === 0 && process.chdir(HOME));
  return { child, output, ended };
}

export function run(args, options) {
  return launch(args, options).ended;
}

export function startCommand(t, args, options) {
  return untilListening(t, launch(args, options));
}
