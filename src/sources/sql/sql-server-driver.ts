import type { Knex } from 'knex';
import type * as Tedious from 'tedious';

/** One of SQL Server's own errors. */
export interface ServerError {
  number: number;
  message: string;
}

/** Mends the way that knex and tedious reach SQL Server. */
export function mendSqlServerDriver({ client }: Knex, { mustEncrypt }: { mustEncrypt: boolean }): void {
  const tedious: typeof Tedious = client._driver();

  class Connection extends tedious.Connection {
    /** Tedious keeps only a login's last error, which is "Login failed" also where the first one says why. */
    override connect(done?: (error?: Error) => void): void {
      const errors: ServerError[] = [];
      const keep = ({ number, message }: ServerError): void => void errors.push({ number, message });
      this.on('errorMessage', keep);
      super.connect((error) => {
        this.off('errorMessage', keep);
        done?.(error && Object.assign(error, { errors }));
      });
    }

    /** Tedious goes on in the clear if the server offers no TLS, and then no certificate is verified. */
    override sendLogin7Packet(): void {
      if (mustEncrypt && !this.messageIo.tlsNegotiationComplete)
        throw new tedious.ConnectionError('The server offers no TLS', 'ENOTLS');
      super.sendLogin7Packet();
    }

    /** Knex waits five seconds for the end of a connection that has ended already. */
    override close(): void {
      if (this.closed) this.emit('end');
      super.close();
    }
  }

  const mended = { ...tedious, Connection };
  client._driver = () => mended;
  // Knex keeps waiting requests on a prototype, where another database's connection could take them.
  client.requestQueue = [];
}
