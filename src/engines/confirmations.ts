import { Resolver } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { MS_A_DAY } from '../platform/clock.js';
import { hasCode } from '../platform/errors.js';
import { type Engine, engineAt } from './crawlers.js';

export type Dns = Pick<Resolver, 'reverse'> & Record<'resolve4' | 'resolve6', (host: string) => Promise<string[]>>;

const MAX_ADDRESSES = 10_000;
const AT_ONCE = 8;
const MAX_WAITING = 200;
const MAX_A_MINUTE = 1000;
// How long a result is kept: the address is an engine's, it is not, or the look-up failed.
const [CONFIRMED_MS, REFUTED_MS, FAILED_MS] = [MS_A_DAY, 3_600_000, 300_000];

/** It asks the name servers itself, so a slow one takes none of Node's few file threads. */
export function systemDns(): Dns {
  return new Resolver({ timeout: 2000, tries: 2 });
}

/** False for loopback, private and other reserved addresses, such as our own proxy's or a colleague's. */
export function isPublicAddress(address: string): boolean {
  return ipaddr.isValid(address) && ipaddr.process(address).range() === 'unicast';
}

/** An IPv4 address whole, or the first 64 bits of an IPv6 one, since one subscriber has all that begin with those. */
export function networkOf(address: string): string {
  return ipaddr.process(address).toByteArray().slice(0, 8).join('.');
}

/** Finds out whose an address is: its name has to be in an engine's domain, and to lead back to it. */
export class Confirmations {
  // Apart, so that a swarm of impostors cannot push the real ones out.
  private readonly confirmed = new LRUCache<string, { engine: Engine; until: number }>({ max: MAX_ADDRESSES });
  private readonly refutedUntil = new LRUCache<string, number>({ max: MAX_ADDRESSES });
  private readonly asking = new Set<string>();
  private readonly limit = pLimit(AT_ONCE);
  private budget = { left: 0, until: -Infinity };

  constructor(
    private readonly dns: Dns,
    private readonly now = (): number => performance.now(),
  ) {}

  /** What is known now. It never waits, but begins a look-up for the requests that follow. */
  engineAt(address: string): Engine | undefined {
    const known = this.confirmed.get(address);
    if (this.now() >= (known?.until ?? this.refutedUntil.get(address) ?? -Infinity)) this.beginLookUp(address);
    return known?.engine;
  }

  private beginLookUp(address: string): void {
    if (!isPublicAddress(address)) return void this.refutedUntil.set(address, Infinity);
    const network = networkOf(address);
    if (this.now() < (this.refutedUntil.get(network) ?? -Infinity) && !this.confirmed.has(address)) return;
    if (this.asking.has(network) || this.asking.size >= AT_ONCE + MAX_WAITING) return;
    if (this.now() >= this.budget.until) this.budget = { left: MAX_A_MINUTE, until: this.now() + 60_000 };
    if (this.budget.left-- <= 0) return;

    this.asking.add(network);
    this.limit(() => this.lookUp(ipaddr.process(address)))
      .then(
        (engine) => this.note(address, engine, engine ? CONFIRMED_MS : REFUTED_MS),
        // If the look-up fails, an address that was confirmed stays so.
        () => this.note(address, this.confirmed.get(address)?.engine, FAILED_MS),
      )
      .finally(() => this.asking.delete(network));
  }

  private async lookUp(address: ipaddr.IPv4 | ipaddr.IPv6): Promise<Engine | undefined> {
    const host = (await this.dns.reverse(String(address)).catch(noneIfUnknown)).find(engineAt);
    if (host === undefined) return undefined;
    const forward = address.kind() === 'ipv4' ? this.dns.resolve4(host) : this.dns.resolve6(host);
    const leadsBack = (await forward.catch(noneIfUnknown)).some(
      (each) => String(ipaddr.parse(each)) === String(address),
    );
    return leadsBack ? engineAt(host) : undefined;
  }

  private note(address: string, engine: Engine | undefined, forMs: number): void {
    const until = this.now() + forMs;
    if (engine) this.confirmed.set(address, { engine, until });
    else {
      this.confirmed.delete(address);
      // For its whole network too, or one impostor could use up all look-ups.
      for (const key of [address, networkOf(address)]) this.refutedUntil.set(key, until);
    }
  }
}

function noneIfUnknown(error: unknown): string[] {
  if (hasCode(error, 'ENOTFOUND') || hasCode(error, 'ENODATA')) return [];
  throw error;
}
