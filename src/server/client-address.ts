import { BlockList, isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import type { Subnet } from '../settings/values.js';

/** Finds the nearest address that is not a trusted proxy's. What a client put in the header itself lies beyond it. */
export function createClientFinder(proxies: Subnet[]): (request: FastifyRequest) => string {
  if (proxies.length === 0) return ({ ip }) => ip;
  const trusted = new BlockList();
  for (const { address, prefix } of proxies) trusted.addSubnet(address, prefix, familyOf(address));

  return ({ ip, headers }) => {
    let client = ip;
    for (const hop of String(headers['x-forwarded-for'] ?? '')
      .split(',')
      .reverse()) {
      // IIS adds the port.
      const address = hop.trim().replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, '$1$2');
      if (!isIP(address) || !isIP(client) || !trusted.check(client, familyOf(client))) break;
      client = address;
    }
    return client;
  };
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}
