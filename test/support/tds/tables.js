import { Sqlite } from '#dist/catalogue/sqlite.js';

const MAX_PARAMETERS = 2100;

/** A statement that SQL Server would refuse, with the number that it has for that. */
export class StatementError extends Error {
  constructor(number, message) {
    super(message);
    this.number = number;
  }
}

/** Tables in Axiell's layout. They lie in SQLite, which understands our T-SQL once a few phrases are changed. */
export class Tables {
  #db = new Sqlite(':memory:');

  create(name) {
    this.#db.exec(`create table [${name}] (priref int primary key, modification text, data xml)`);
  }

  /** Deletes the rows with the `replaced` numbers, and adds `rows`. */
  change(name, { replaced = [], rows = [] }) {
    const remove = this.#db.prepare(`delete from [${name}] where priref = ?`);
    const insert = this.#db.prepare(`insert into [${name}] values (@priref, @modification, @data)`);
    for (const priref of replaced) remove.run(priref);
    for (const row of rows) insert.run(row);
  }

  select({ sql, parameters }) {
    if (Object.keys(parameters).length > MAX_PARAMETERS)
      throw new StatementError(8003, 'The incoming request has too many parameters.');
    const statement = this.#prepare(sql);
    // Only a count has no declared type.
    const columns = statement.columns().map(({ name, type }) => ({ name, type: type?.toLowerCase() ?? 'int' }));
    return { columns, rows: statement.raw().all(parameters) };
  }

  close() {
    this.#db.close();
  }

  #prepare(sql) {
    const forSqlite = sql
      .replaceAll(' with (nolock)', '')
      // Dates are kept as text in that very style.
      .replace(/convert\((?:datetime|varchar\(40\)), ([^,]+), 126\)/g, '$1')
      .replace(/^select top \((@\w+)\) (.*)/s, 'select $2 limit $1');
    try {
      return this.#db.prepare(forSqlite);
    } catch ({ message }) {
      const [, kind, name] = /^no such (table|column): (.*)/.exec(message) ?? [];
      if (kind === 'table') throw new StatementError(208, `Invalid object name '${name}'.`);
      throw kind ? new StatementError(207, `Invalid column name '${name}'.`) : new StatementError(102, message);
    }
  }
}
