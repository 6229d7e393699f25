/** Reads a Windows account, `DOMAIN\user`. */
export function splitAccount(account: string): { domain?: string; name: string } {
  const at = account.indexOf('\\');
  return at < 0 ? { name: account } : { domain: account.slice(0, at), name: account.slice(at + 1) };
}

/** For a message in a server's or driver's words, which may echo the login. */
export function withoutSecrets(message: string, secrets: (string | undefined)[]): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), message);
}
