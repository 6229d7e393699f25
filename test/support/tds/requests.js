import { Cursor, join } from './bytes.js';
import { ENCRYPTION, PRELOGIN_OPTION, TYPE, UNLIMITED } from './replies.js';

// What a client sends: [MS-TDS] 2.2.6.

/** PRELOGIN begins with a list of options, five bytes each: its kind, and where its value lies. */
export function wantsTls(prelogin) {
  let at = 0;
  while (prelogin[at] !== PRELOGIN_OPTION.encryption) at += 5;
  return [ENCRYPTION.on, ENCRYPTION.required].includes(prelogin[prelogin.readUInt16BE(at + 1)]);
}

/** LOGIN7 has, at fixed places, the offset and the number of characters of each text. */
export function readLogin(login) {
  const textAt = (at) => new Cursor(login, login.readUInt16LE(at)).take(2 * login.readUInt16LE(at + 2));
  const unscramble = (byte) => ((byte ^ 0xa5) << 4) | ((byte ^ 0xa5) >> 4);
  return {
    user: textAt(40).toString('utf16le'),
    password: textAt(44).map(unscramble).toString('utf16le'),
    database: textAt(68).toString('utf16le'),
    isWindows: (login[25] & 0x80) !== 0,
  };
}

/** A call of sp_executesql, whose arguments are the statement, the parameters' types, and then the parameters. */
export function readCall(call) {
  const headersLength = call.readUInt32LE(0);
  const cursor = new Cursor(call, headersLength);
  const SP_EXECUTESQL = 10;
  if (cursor.number(2) !== 0xffff || cursor.number(2) !== SP_EXECUTESQL) throw new Error('Not sp_executesql');
  cursor.take(2); // Flags
  const values = [];
  while (!cursor.isAtEnd) {
    const name = cursor.shortText().replace('@', '');
    cursor.take(1); // Whether it is for output
    values.push([name, readValue(cursor)]);
  }
  return { sql: values[0][1], parameters: Object.fromEntries(values.slice(2)) };
}

function readValue(cursor) {
  const type = cursor.number(1);
  if (type === TYPE.int) {
    cursor.take(1); // The type's size, which the value repeats
    const bytes = cursor.take(cursor.number(1));
    return bytes.length === 8 ? bytes.readBigInt64LE() : bytes.readInt32LE();
  }
  if (type !== TYPE.nvarchar) throw new Error(`A parameter has the unknown type ${type}`);
  const isUnlimited = cursor.number(2) === UNLIMITED;
  cursor.take(5); // Collation
  return (isUnlimited ? readChunks(cursor) : cursor.take(cursor.number(2))).toString('utf16le');
}

function readChunks(cursor) {
  cursor.take(8); // The whole length, which need not be known
  const chunks = [];
  for (let length = cursor.number(4); length > 0; length = cursor.number(4)) chunks.push(cursor.take(length));
  return join(chunks);
}
