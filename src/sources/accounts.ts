/** Reads a Windows account, `DOMAIN\user`. */
export function splitAccount(account: string): { domain?: string; name: string } {
  const at = account.indexOf('\\');
  return at < 0 ? { name: account } : { domain: account.slice(0, at), name: account.slice(at + 1) };
}

/** After a refused login. Trying a wrong password every minute would lock a domain account. */
export const LOCKOUT_PAUSE_MS = 15 * 60_000;

/** For a message in a server's or driver's words, which may echo the login. */
export function withoutSecrets(message: string, secrets: (string | undefined)[]): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), message);
}
