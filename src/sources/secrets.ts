/** For a message in a server's or driver's words, which may echo the login. */
export function withoutSecrets(message: string, secrets: (string | undefined)[]): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), message);
}
