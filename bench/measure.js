import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { promisify } from 'node:util';

export const GZIP = { 'accept-encoding': 'gzip' };
export const ROUNDS = Number(process.env.SITEMAPPER_BENCH_ROUNDS ?? 5);

const agent = new Agent({ keepAlive: true });

export function quantile(figures, share) {
  return figures.toSorted((a, b) => a - b)[Math.min(figures.length - 1, Math.floor(figures.length * share))];
}

/** Runs the measurements in turn, again and again, so that noise hits them alike. It gives each one's median. */
export async function interleaved(rounds, measurements) {
  const figures = measurements.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [at, measure] of measurements.entries()) figures[at].push(await measure(round));
  return figures.map((each) => quantile(each, 0.5));
}

export async function timeOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Reads an answer to its last byte and keeps none of it. */
export async function download(url, headers, expected = [200]) {
  const [response] = await once(get(url, { agent, headers }), 'response');
  if (!expected.includes(response.statusCode)) throw new Error(`${url} answered ${response.statusCode}`);
  await once(response.resume(), 'end');
  return response;
}

/** Answers a second, counted by wrk: a client in Node would be slower than the servers. */
export async function rateOf(url, headers) {
  const flags = Object.entries(headers).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
  const { stdout } = await promisify(execFile)('wrk', ['-t1', '-c8', '-d2s', ...flags, url]).catch((error) => {
    throw new Error(`wrk (Debian's package) could not be run: ${error.message}`);
  });
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
  return Number(/Requests\/sec: +(\S+)/.exec(stdout)[1]);
}

/** In MB, from Linux: `VmRSS` is the resident memory now, and `VmHWM` its peak. */
export function memoryOf(pid, field) {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

export const ms = (time) => `${Number(time.toPrecision(3))} ms`;
export const perSecond = (rate) => `${Math.round(rate).toLocaleString('en')}/s`;
