import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { FormatError } from './errors.js';

interface TextDecoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);
const DECLARED_ENCODING = /^\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']/;
const UTF8_SEQUENCE_OR_BYTE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/**
 * Chooses a decoder from a file's first bytes. Editors save in another encoding without touching the XML
 * declaration, so the bytes count for more than what it says.
 */
export function createDecoder(head: Buffer, otherwise = 'utf-8'): TextDecoder {
  if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] !== 0 && head[1] === 0)) return iconv.getDecoder('utf-16le');
  if ((head[0] === 0xfe && head[1] === 0xff) || (head[0] === 0 && head[1] !== 0)) return iconv.getDecoder('utf-16be');

  const declared = DECLARED_ENCODING.exec(head.toString('latin1', 0, 200))?.[1] ?? otherwise;
  const isPlainlyUtf8 = head.subarray(0, 3).equals(UTF8_BOM) || (!isAscii(head) && isUtf8(head));
  if (isPlainlyUtf8 || /^(utf|unicode|(us-)?ascii)/i.test(declared)) return createLenientUtf8Decoder();
  // Files that say Latin-1 use the curly quotes and the euro sign of its Windows superset.
  if (/^(iso-8859-1|latin-?1|ansi)$/i.test(declared)) return iconv.getDecoder('windows-1252');
  if (!iconv.encodingExists(declared)) throw new FormatError(`its encoding, ${declared}, is unknown; save it as UTF-8`);
  return iconv.getDecoder(declared);
}

export function decodeText(bytes: Buffer): string {
  const decoder = createDecoder(bytes);
  return decoder.write(bytes) + (decoder.end() ?? '');
}

/** UTF-8 in which a byte that belongs to no sequence is read as Windows-1252. */
function createLenientUtf8Decoder(): TextDecoder {
  let unfinished: Buffer = Buffer.alloc(0);
  let isAtStart = true;

  function decode(bytes: Buffer): string {
    const text = isUtf8(bytes)
      ? bytes.toString()
      : bytes.toString('latin1').replace(UTF8_SEQUENCE_OR_BYTE, decodePiece);
    if (!isAtStart || text === '') return text;
    isAtStart = false;
    return text.replace(/^\ufeff/, '');
  }

  return {
    write(chunk) {
      const bytes = unfinished.length > 0 ? Buffer.concat([unfinished, chunk]) : chunk;
      // The last sequence may go on in the next chunk.
      const tailStart = Math.max(0, bytes.length - 3);
      const lead = bytes.subarray(tailStart).findLastIndex((byte) => byte >= 0xc0);
      const end = lead < 0 ? bytes.length : tailStart + lead;
      unfinished = bytes.subarray(end);
      return decode(bytes.subarray(0, end));
    },
    end: () => decode(unfinished),
  };
}

function decodePiece(piece: string): string {
  const bytes = Buffer.from(piece, 'latin1');
  return bytes.length > 1 ? bytes.toString() : iconv.decode(bytes, 'windows-1252');
}
