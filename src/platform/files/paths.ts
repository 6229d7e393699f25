import path, { type PlatformPath } from 'node:path';

export interface PathMap {
  /** A Windows, UNC or URL prefix. */
  from: string;
  /** An absolute local path. */
  to: string;
}

const WINDOWS_ROOT = /^(\\\\|[a-z]:([\\/]|$))/i;

export const PATH_MAP_CURE = 'Mount it and add <PathMap from="…" to="…"/>, or give a local path.';

/** The local path that the longest fitting prefix gives. Prefixes match in any case, with either slash. */
export function mapPath(text: string, maps: readonly PathMap[], platform: PlatformPath = path): string | undefined {
  const parts = segments(text);
  const fitting = maps
    .map(({ from, to }) => ({ prefix: segments(from), to }))
    .filter(({ prefix }) => prefix.every((part, at) => part.toLowerCase() === parts[at]?.toLowerCase()))
    .sort((a, b) => b.prefix.length - a.prefix.length)[0];
  return fitting && platform.join(fitting.to, ...parts.slice(fitting.prefix.length));
}

/** An absolute path on this machine. Off Windows, a Windows path that no map fits is returned as it is. */
export function resolvePath(
  text: string,
  folder: string,
  maps: readonly PathMap[],
  platform: PlatformPath = path,
): string {
  const mapped = mapPath(text, maps, platform);
  if (mapped !== undefined) return mapped;
  if (isUnmapped(text, platform)) return text;
  return platform.resolve(folder, text.replaceAll('\\', platform.sep));
}

export function isUnmapped(file: string, platform: PlatformPath = path): boolean {
  return platform.sep === '/' && WINDOWS_ROOT.test(file);
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

function segments(text: string): string[] {
  return text.replace(/(?<![\\/])[\\/]+$/, '').split(/[\\/]/);
}
