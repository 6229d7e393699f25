import { Console } from 'node:console';
import { EventEmitter } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { runCommand } from '#dist/cli/program.js';
import { IN_THIS_THREAD } from './background.js';
import { untilListening } from './command.js';

// As command.js, but in this process. Commands that run at the same time share their `cwd` and `env`.

process.env.SITEMAPPER_ADMIN_PORT = '0';
const HOME = process.cwd();
const earlier = new Map();
let running = 0;

export function launch(args, { cwd = HOME, env } = {}) {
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
  for (const [name, value] of Object.entries(env ?? {})) {
    if (!earlier.has(name)) earlier.set(name, process.env[name]);
    process.env[name] = value;
  }
  running++;
  const ended = runCommand(args, { process: child, console: new Console(streams), background: IN_THIS_THREAD })
    .then((status) => ({ status, ...output }))
    .finally(() => --running === 0 && restore());
  return { child, output, ended };
}

function restore() {
  process.chdir(HOME);
  for (const [name, value] of earlier) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  earlier.clear();
}

export function run(args, options) {
  return launch(args, options).ended;
}

export function startCommand(t, args, options) {
  return untilListening(t, launch(args, options));
}
