import { createHmac } from 'node:crypto';
import { Cursor, join, uint16, uint32, uint64, utf16 } from './bytes.js';

// A Windows login, as far as [MS-NLMP] is needed to check a version 2 response.

/** The only one that a Windows account can have here, because Node no longer computes its MD4 hash. */
export const WINDOWS_PASSWORD = 'Password';
const PASSWORD_HASH = Buffer.from('a4f49c406510bdcab6824ee7c30fd852', 'hex');
const NONCE = Buffer.from('8 random');
const FLAGS = 0x0088_8201;

const place = (length) => [uint16(length), uint16(length), uint32(56)];
const hmac = (key, ...parts) => createHmac('md5', key).update(join(parts)).digest();

/** It names no domain, and its list of facts about the server is empty. */
export const CHALLENGE = join(
  [Buffer.from('NTLMSSP\0'), uint32(2), place(0), uint32(FLAGS), NONCE],
  [uint64(0), place(4), uint64(0), uint32(0)],
);

/** The account, and its password if the response proves that. */
export function readResponse(message) {
  const partAt = (at) => new Cursor(message, message.readUInt32LE(at + 4)).take(message.readUInt16LE(at));
  const [domain, name] = [28, 36].map((at) => partAt(at).toString('utf16le'));
  const response = new Cursor(message, message.readUInt32LE(24));
  const key = hmac(PASSWORD_HASH, utf16(name.toUpperCase() + domain));
  const isProven = response.take(16).equals(hmac(key, NONCE, response.take(message.length)));
  return { user: `${domain}\\${name}`, password: isProven ? WINDOWS_PASSWORD : undefined };
}
