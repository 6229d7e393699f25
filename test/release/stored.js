import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const fileOf = (commit, name = '') => new URL(`./${commit}/${name}`, import.meta.url);

export const observedOf = (commit) => JSON.parse(readFileSync(fileOf(commit, 'observed.json'), 'utf8'));

/** The catalogues that a release made, as files for `makeFolder`. */
export function cataloguesOf(commit) {
  const names = readdirSync(fileOf(commit)).filter((name) => name.endsWith('.gz'));
  return Object.fromEntries(
    names.map((name) => [`.sitemapper/${name.replace('.gz', '')}`, gunzipSync(readFileSync(fileOf(commit, name)))]),
  );
}
