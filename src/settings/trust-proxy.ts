import { isIP } from 'node:net';
import type { Element } from './document.js';
import type { Values } from './values.js';

export interface Subnet {
  address: string;
  prefix: number;
}

const LOOPBACK: Subnet[] = [
  { address: '127.0.0.0', prefix: 8 },
  { address: '::1', prefix: 128 },
];

/** The proxies whose X-Forwarded-For is believed. */
export function readTrustProxy(element: Element | undefined, values: Values): Subnet[] {
  const cure = 'Write loopback for a proxy on this machine, or addresses and ranges such as 10.0.0.5, 172.16.0.0/12.';
  return (
    values.parse(element, cure, (text) => {
      const subnets = text
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(parseSubnets);
      return subnets.includes(undefined) ? undefined : subnets.flatMap((each) => each ?? []);
    }) ?? []
  );
}

function parseSubnets(text: string): Subnet[] | undefined {
  // Trusting every address would let any visitor choose what the log says.
  if (/^(loopback|localhost|true)$/i.test(text)) return LOOPBACK;
  if (/^false$/i.test(text)) return [];
  const [, address = '', prefix] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const bits = isIP(address) === 4 ? 32 : 128;
  return isIP(address) && Number(prefix ?? bits) <= bits ? [{ address, prefix: Number(prefix ?? bits) }] : undefined;
}
