import { wallTime } from './collection.js';
import { database, field, storedXml, writeInf } from './inf-writer.js';

// A collection as Axiell keeps it in SQL, whichever server has the table.

const FIELDS = {
  TI: 'title',
  wp: 'web',
  EM: 'embargo',
  FN: 'image',
  hi: 'hidden',
  IN: 'object_number',
  op: 'note',
  bt: 'part_of',
  lz: 'part_of_reference.lref',
  cl: 'closed',
  cu: 'closed_until',
  le: 'loan_ends',
  re: 'rights_end',
};
// A name that the .inf lacks is refused outright, so it also has those that the gate's model misspells.
const MISSPELT = { u1: 'wbe', u2: 'embrago', u3: 'hiden' };

/** The .inf of such a table. `values` are more elements of its database. */
export function infOf(table, values) {
  const fields = Object.entries({ ...FIELDS, ...MISSPELT }).map(([tag, name]) => field(tag, name));
  return writeInf([database(table, values), ...fields]);
}

function rowOf([priref, { title, isPublic, modified, embargo, more }]) {
  const named = { title, web: isPublic && 'x', embargo, ...more };
  const values = Object.entries(FIELDS).flatMap(([tag, name]) => (named[name] ? [[tag, named[name]]] : []));
  return { priref, modification: wallTime(modified), data: storedXml(...values) };
}

/** Gives a function that tells what has changed since its last call: the numbers to delete, and the rows to add. */
export function trackChanges(collection) {
  let written = new Map();
  return () => {
    const { records } = collection;
    const replaced = [...written.keys()].filter((priref) => written.get(priref) !== records.get(priref));
    const rows = [...records].filter(([priref, record]) => written.get(priref) !== record).map(rowOf);
    written = new Map(records);
    return { replaced, rows };
  };
}
