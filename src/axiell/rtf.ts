import iconv from 'iconv-lite';

const TABLE = /\{\\(?:fonttbl|colortbl|stylesheet|info|pict|\*)(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;
const TOKEN = /\\u(-?\d+) ?(?:\\'[0-9a-f]{2}|[^\\{}])?|\\'([0-9a-f]{2})|\\([a-z]+)(-?\d+)? ?|\\([^a-z])|[{}\r\n]/gi;
const WORDS: Record<string, string> = {
  par: '\n',
  line: '\n',
  tab: '\t',
  emdash: '—',
  endash: '–',
  lquote: '‘',
  rquote: '’',
  ldblquote: '“',
  rdblquote: '”',
};
const CODE_PAGES: Record<string, number> = {
  161: 1253,
  162: 1254,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  238: 1250,
};

/** The plain text of a rich-text field; any other value as it is. */
export function withoutRtf(value: string): string {
  if (!value.startsWith('{\\rtf')) return value;
  // Each font has its own code page.
  const fonts = new Map(
    [...value.matchAll(/\{\\f(\d+)[^;{}]*?\\fcharset(\d+)/g)].map(([, font, charset = '']) => [
      font,
      CODE_PAGES[charset],
    ]),
  );
  let codePage: number | undefined;
  return value
    .replace(TABLE, '')
    .replace(TOKEN, (_, unit?: string, byte?: string, word?: string, number?: string, symbol?: string) => {
      if (unit) return String.fromCharCode(Number(unit));
      if (byte) return iconv.decode(Buffer.from(byte, 'hex'), `windows-${codePage ?? 1252}`);
      if (word === 'f') codePage = fonts.get(number);
      if (word) return Object.hasOwn(WORDS, word) ? (WORDS[word] ?? '') : '';
      return symbol === '~' ? '\u00a0' : symbol && '\\{}'.includes(symbol) ? symbol : '';
    })
    .trim();
}
