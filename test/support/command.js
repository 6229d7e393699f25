import './plain-children.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { until } from './waiting.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** `command` is another installation's, and the other options are those of `spawn`. */
export function launch(args, { command = [process.execPath, MAIN], env, ...options } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    ...options,
    env: { ...process.env, SITEMAPPER_ADMIN_PORT: '0', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

/** Runs `sitemapper` to its end. */
export function run(args, options) {
  return launch(args, options).ended;
}

/** Starts a `sitemapper` that listens, and waits until every database is ready, unless `isReady` is false. */
export function startCommand(t, args, { isReady, ...options } = {}) {
  return untilListening(t, launch(args, options), isReady);
}

export async function untilListening(t, { child, output, ended }, isReady = true) {
  let hasEnded = false;
  const noteEnd = () => {
    hasEnded = true;
  };
  ended.then(noteEnd, noteEnd);
  function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return ended;
  }
  t.teardown(() => stop());
  const [, url] = await until(() => {
    if (hasEnded) throw new Error(`sitemapper ended: ${output.stderr}`);
    return /listening at (\S+)\n/.exec(output.stdout);
  });
  if (isReady) await until(async () => (await fetch(`${url}/readyz`)).ok);
  const consoleUrl = /Console +(\S+)\/\n/.exec(output.stdout)?.[1];
  return { url, consoleUrl, pid: child.pid, output, stop };
}

export const textAt = async (url) => (await fetch(url)).text();
