import { join, longText, shortText, uint16, uint32, uint64, utf16 } from './bytes.js';

// What a server sends: after PRELOGIN, a run of tokens ([MS-TDS] 2.2.7).

export const PRELOGIN_OPTION = { version: 0, encryption: 1, end: 0xff };
export const ENCRYPTION = { on: 1, notSupported: 2, required: 3 };
export const TYPE = { int: 0x26, nvarchar: 0xe7, xml: 0xf1 };
/** The length of nvarchar(max), and that of a null. */
export const UNLIMITED = 0xffff;

const TOKEN = {
  columns: 0x81,
  error: 0xaa,
  loginAck: 0xad,
  row: 0xd1,
  change: 0xe3,
  ntlm: 0xed,
  done: 0xfd,
  doneCall: 0xfe,
  doneInCall: 0xff,
};
const STATUS = { final: 0, more: 0x01, error: 0x02, counted: 0x10, attention: 0x20 };
const CHANGE = { database: 1, collation: 7 };
const SERVER_VERSION = [15, 0, 0, 0];
const TDS_7_4 = [0x74, 0, 0, 4];
const LATIN_1 = [0x09, 0x04, 0xd0, 0x00, 0x34];
const NULLABLE = 1;

const withLength = (token, ...parts) => join(token, uint16(join(parts).length), parts);
const done = (token, status, count = 0) => join(token, uint16(status), uint16(0), uint64(count));

/** For each type of column: how it is announced, a null, and any other value. */
const COLUMNS = {
  int: { type: [TYPE.int, 4], empty: 0, write: (value) => [4, uint32(value)] },
  text: {
    type: [TYPE.nvarchar, uint16(8000), LATIN_1],
    empty: uint16(UNLIMITED),
    write: (value) => [uint16(2 * value.length), utf16(value)],
  },
  // In chunks: the whole length, one chunk, and an empty one.
  xml: {
    type: [TYPE.xml, 0],
    empty: uint64(-1),
    write: (value) => [uint64(2 * value.length), value ? [uint32(2 * value.length), utf16(value)] : [], uint32(0)],
  },
};

export function prelogin(encryption) {
  // Each option has its offset and its length, big-endian for once.
  const options = [PRELOGIN_OPTION.version, 0, 11, 0, 6, PRELOGIN_OPTION.encryption, 0, 17, 0, 1, PRELOGIN_OPTION.end];
  return join(options, SERVER_VERSION, uint16(0), encryption);
}

export const ntlmChallenge = (challenge) => withLength(TOKEN.ntlm, challenge);

export function loggedIn(database) {
  return join(
    withLength(TOKEN.change, CHANGE.database, shortText(database), shortText('master')),
    withLength(TOKEN.change, CHANGE.collation, LATIN_1.length, LATIN_1, 0),
    withLength(TOKEN.loginAck, 1, TDS_7_4, shortText('A stand-in'), SERVER_VERSION),
    finished(),
  );
}

export const finished = () => done(TOKEN.done, STATUS.final);
export const cancelled = () => done(TOKEN.done, STATUS.attention);

/** Each error is `[number, message]`. */
export function failed(...errors) {
  const [state, severity, line] = [1, 16, uint32(1)];
  const tokens = errors.map(([number, message]) =>
    withLength(TOKEN.error, uint32(number), state, severity, longText(message), shortText(''), shortText(''), line),
  );
  return join(tokens, done(TOKEN.done, STATUS.error));
}

/** A result's columns and rows, without its end. */
export function table({ columns, rows }) {
  const announce = ({ name, type }) => [uint32(0), uint16(NULLABLE), COLUMNS[type].type, shortText(name)];
  const kinds = columns.map(({ type }) => COLUMNS[type]);
  const cell = (value, at) => (value === null ? kinds[at].empty : kinds[at].write(value));
  const body = rows.map((row) => join(TOKEN.row, row.map(cell)));
  return join(TOKEN.columns, uint16(columns.length), columns.map(announce), body);
}

export function result(found) {
  const end = done(TOKEN.doneInCall, STATUS.more | STATUS.counted, found.rows.length);
  return join(table(found), end, done(TOKEN.doneCall, STATUS.final));
}
