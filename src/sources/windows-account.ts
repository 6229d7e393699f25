/** Reads a Windows account, `DOMAIN\user`. */
export function splitAccount(account: string): { domain?: string; name: string } {
  const at = account.indexOf('\\');
  return at < 0 ? { name: account } : { domain: account.slice(0, at), name: account.slice(at + 1) };
}

/** After a refused login. Trying a wrong password every minute would lock a domain account. */
export const LOCKOUT_PAUSE_MS = 15 * 60_000;
