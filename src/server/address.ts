import { unescape as percentDecode } from 'node:querystring';
import type { DeepLink } from '../domain/links.js';

/** A request's or link's path and query, decoded, without a closing slash. */
export interface Address {
  path: string;
  /** Each as `name=value`. */
  parameters: string[];
}

// No URL of ours holds this character.
const NUMBER = '\ue000';

// Nearly every request is one, and has nothing to decode.
const PLAIN_PATH = /^\/[\w/.-]*\w$/;

export function parseAddress(url: string): Address {
  if (PLAIN_PATH.test(url)) return { path: url, parameters: [] };
  const [, path = '', query = ''] = /^(?:https?:\/\/[^/?#]*)?([^?#]*)(?:\?([^#]*))?/i.exec(url) ?? [];
  return {
    path: percentDecode(path).normalize().replace(/\/$/, ''),
    parameters: [...new URLSearchParams(query)].map(([name, value]) => `${name}=${value}`),
  };
}

/** The rest of a path that begins with `base` in any letter case. */
export function withoutBase(path: string, base: string): string | undefined {
  const rest = path.slice(base.length);
  return path.slice(0, base.length).toLowerCase() === base.toLowerCase() && /^(\/|$)/.test(rest) ? rest : undefined;
}

/** Reads the record number from addresses of a deep link's shape, whatever the order of the parameters or their company. */
export function createLinkMatcher(deepLink: DeepLink, base: string): (address: Address) => number | undefined {
  const template = parseAddress(deepLink.join(NUMBER));
  const pathPattern = toPattern(withoutBase(template.path, base) ?? template.path);
  const parameterPatterns = template.parameters.map(toPattern);
  return ({ path, parameters }) => {
    const matches = [
      pathPattern.exec(path),
      ...parameterPatterns.map((pattern) => parameters.map((parameter) => pattern.exec(parameter)).find(Boolean)),
    ];
    const [number, ...others] = new Set(matches.flatMap((match) => match?.slice(1) ?? []));
    return matches.every(Boolean) && number !== undefined && others.length === 0 ? Number(number) : undefined;
  };
}

function toPattern(template: string): RegExp {
  return new RegExp(`^${template.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(NUMBER, '([1-9]\\d{0,9})')}$`, 'i');
}
