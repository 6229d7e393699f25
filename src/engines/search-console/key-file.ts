import { type CryptoKey, importPKCS8 } from 'jose';
import { z } from 'zod';
import { isHttpUrl } from '../../domain/links.js';
import { decodeText } from '../../platform/encoding.js';
import { SitemapperError } from '../../platform/errors.js';
import { readFound } from '../../platform/files/share.js';
import { parseJson } from '../../platform/json.js';

interface ServiceAccount {
  email: string;
  tokenUrl: string;
  keyId?: string;
  /** It can sign, and cannot be printed or exported. */
  key: CryptoKey;
}

export const NEW_KEY =
  "In Google Cloud's console, open the service account, choose Keys, Add key and JSON, and put that file in its place.";

const keyFile = z.object({
  client_email: z.string().min(1),
  private_key: z.string(),
  private_key_id: z.string().optional(),
  token_uri: z.string().refine(isHttpUrl),
});
const oauthClient = z.union([z.object({ installed: z.object({}) }), z.object({ web: z.object({}) })]);

/** No message quotes the file, or what a parser says of it, since either may hold the key. */
export async function readServiceAccount(file: string): Promise<ServiceAccount> {
  const { bytes } = await readFound(file).catch(({ problem, cure }: SitemapperError) => {
    throw new SitemapperError('login', `The key file ${problem}`, cure);
  });
  const text = decodeText(bytes);
  const written = parseJson(text, keyFile);
  if (!written) {
    const problem = parseJson(text, oauthClient)
      ? `${file} is the file of an OAuth client, and not the key of a service account.`
      : `${file} is not the whole JSON key of a service account, with its client_email, private_key and token_uri.`;
    throw new SitemapperError('login', problem, NEW_KEY);
  }
  const key = await importPKCS8(written.private_key, 'RS256').catch(() => {
    throw new SitemapperError('login', `The private_key in ${file} is damaged.`, NEW_KEY);
  });
  return { email: written.client_email, tokenUrl: written.token_uri, keyId: written.private_key_id, key };
}
