export type ElementType = 'str' | 'i16' | 'i32';

/** Which numbered elements an object has, in the order in which they are stored. */
export interface ObjectLayout {
  /** The highest element number that we know. Numbers without a type take no bytes. */
  highest: number;
  elements: [number: number, type: ElementType][];
}

function layout(highest: number, numbers: Partial<Record<ElementType, number[]>>): ObjectLayout {
  const types: ElementType[] = ['str', 'i16', 'i32'];
  const elements = types.flatMap((type) => (numbers[type] ?? []).map((n): [number, ElementType] => [n, type]));
  return { highest, elements: elements.sort(([a], [b]) => a - b) };
}

export const DATABASE = 10;
export const FIELD = 12;
export const DATASET = 13;
export const MERGE_PAIR = 14;
export const INTERNAL_LINK = 17;
export const FIELD_NAME = 20;
export const OPTION = 30;
export const OPTION_LABEL = 31;

/** The objects that give a role its rights, by what they are about. */
export const RIGHTS = {
  database: 24,
  dataset: 26,
  field: 27,
  'a value': 53,
  'a record type': 65,
  'new records': 66,
  'a value in a record type': 68,
};

/** Objects that are stored after the last dataset: links, the database's rights and its languages. */
export const AFTER_DATASETS = [17, 18, 24, 51, 56, 57, 64, 66];

// Booleans and most enumerations are i16.
const TABLE: [codes: number[], layout: ObjectLayout][] = [
  [
    [DATABASE],
    layout(46, {
      str: [1, 5, 6, 7, 10, 13, 18, 20, 22, 23, 24, 25, 26, 29, 30, 34, 35, 36, 37, 39, 46],
      i16: [8, 9, 12, 17, 19, 21, 32, 38, 42, 43, 44],
      i32: [31, 33],
    }),
  ],
  [
    [FIELD],
    layout(115, {
      str: [
        1, 2, 3, 7, 10, 11, 12, 14, 15, 16, 17, 18, 19, 23, 24, 25, 28, 31, 33, 34, 35, 37, 42, 46, 50, 53, 56, 57, 67,
        72, 73, 74, 75, 78, 80, 81, 84, 85, 91, 94, 95, 96, 97, 99, 100, 102, 108, 110, 111, 112, 113, 114, 115,
      ],
      i16: [
        5, 9, 13, 20, 21, 22, 29, 32, 36, 38, 41, 54, 55, 58, 59, 60, 61, 62, 63, 68, 69, 70, 76, 79, 82, 83, 86, 89,
        90, 98, 103, 104, 106, 107, 109,
      ],
      i32: [64, 65, 71, 105],
    }),
  ],
  [[DATASET], layout(6, { str: [1], i32: [2, 3] })],
  // Index
  [[11], layout(19, { str: [1, 7, 12, 15, 19], i16: [2, 3, 4, 5, 6, 8, 9, 10, 11, 13, 14, 16, 17, 18] })],
  [
    [INTERNAL_LINK],
    layout(21, { str: [1, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 15, 18, 19], i16: [2, 9, 10, 16, 17, 20, 21] }),
  ],
  // Texts: translations, captions and default values
  [[FIELD_NAME, OPTION_LABEL, 34, 38, 39, 48, 55, 69, 70], layout(1, { str: [1] })],
  // Rights, also those to saved searches and candidate terms
  [[...Object.values(RIGHTS), 56, 57], layout(2, { str: [1], i16: [2] })],
  // Pairs of tags, feedback links and metadata mappings
  [[MERGE_PAIR, 15, 18, 37, 77, 83], layout(2, { str: [1, 2] })],
  [[OPTION], layout(4, { str: [1] })],
  // Language
  [[51], layout(2, { i16: [1], str: [2] })],
  // External source, and its mappings
  [[54], layout(9, { str: [1, 2, 4, 5, 6], i32: [7] })],
  [[62], layout(3, { str: [1, 2], i32: [3] })],
  // Link-control node
  [[64], layout(3, { str: [1, 2, 3] })],
];

export const LAYOUTS: ReadonlyMap<number, ObjectLayout> = new Map(
  TABLE.flatMap(([codes, shape]) => codes.map((code) => [code, shape] as const)),
);

export const SIGNATURE = 'ADL20\0';

/** The number after the signature names the encoding of every text in the file. */
export const ENCODINGS: ReadonlyMap<number, string> = new Map([
  [32764, 'cp850'],
  [32754, 'windows-1252'],
  [32744, 'utf-8'],
]);
