import iconv from 'iconv-lite';
import { DATABASE, DATASET, ENCODINGS, LAYOUTS, SIGNATURE } from '#dist/axiell/inf-layouts.js';

function integer(value, size) {
  const bytes = Buffer.alloc(size);
  bytes.writeIntLE(value, 0, size);
  return bytes;
}

/** Writes an .inf from objects of the form `{ code, values: { elementNumber: value }, count?, extra? }`. */
export function writeInf(objects, encoding = 'utf-8') {
  const [encodingNumber] = [...ENCODINGS].find(([, name]) => name === encoding);
  const writeObject = ({ code, values = {}, count = LAYOUTS.get(code).highest, extra = [] }) => [
    integer(code, 2),
    integer(count, 2),
    ...(LAYOUTS.get(code)?.elements ?? [])
      .filter(([number]) => number <= count)
      .map(([number, type]) =>
        type === 'str'
          ? iconv.encode(`${values[number] ?? ''}\0`, encoding)
          : integer(values[number] ?? 0, type === 'i16' ? 2 : 4),
      ),
    Buffer.from(extra),
  ];
  return Buffer.concat([Buffer.from(SIGNATURE), integer(encodingNumber, 2), ...objects.flatMap(writeObject)]);
}

export const database = (name, values) => ({ code: DATABASE, values: { 1: name, ...values } });
export const dataset = (name, lower, upper) => ({ code: DATASET, values: { 1: name, 2: lower, 3: upper } });

/** An .inf with just these datasets, given as `{ name: [lower, upper] }`. */
export function infWith(datasets) {
  return writeInf([database('collect'), ...Object.entries(datasets).map(([name, range]) => dataset(name, ...range))]);
}

export const field = (tag, name, more) => ({ code: 12, values: { 3: tag, 19: name, ...more } });

/** The `data` of a row in Axiell's SQL tables, from `[tag, value, occurrence, language]`. */
export function storedXml(...values) {
  const fields = values.map(
    ([tag, value, occ = 1, lang]) =>
      `<field tag="${tag}" occ="${occ}"${lang ? ` lang="${lang}"` : ''}>${value}</field>`,
  );
  return `<record>${fields.join('')}</record>`;
}
