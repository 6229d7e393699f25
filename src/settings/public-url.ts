import { normaliseUrl } from '../domain/links.js';

// Apart from values.ts, so that the command line can check its flag without loading the schema.

export const PUBLIC_URL_CURE =
  'Write the address at which the world reaches the service, such as https://collection.example.org, without a query or password.';

export function parsePublicUrl(written: string): string | undefined {
  const address = normaliseUrl(written);
  return address === undefined || /[?#]/.test(address) ? undefined : address.replace(/(?<!\/)\/+$/, '');
}
