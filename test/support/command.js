import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { until } from './waiting.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export function launch(args, { cwd, env } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...process.env, ...env } });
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
export async function startCommand(t, args, { isReady = true, ...options } = {}) {
  const { child, output, ended } = launch(args, options);
  function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return ended;
  }
  t.teardown(() => stop());
  const [, url] = await until(() => {
    if (child.exitCode !== null) throw new Error(`sitemapper ended: ${output.stderr}`);
    return /listening at (\S+)\n/.exec(output.stdout);
  });
  if (isReady) await until(async () => (await fetch(`${url}/readyz`)).ok);
  return { url, output, stop };
}
