import type { AdlibRecord, XmlElement } from '../../axiell/record.js';
import type { HttpClient } from '../http/client.js';
import { identifierOf, toAdlibRecord } from './records.js';

// After this many records it is plain what kind of identifiers a repository has.
const ENOUGH_TO_TELL = 1000;

/** Sees to it that, within one list, a number stands for one record. */
export class Numbering {
  /** What stands before the numbers in the identifiers: the first two kinds. */
  readonly stems = new Set<string>();
  private readonly identifiers = new Map<number, string>();
  private unnumbered = 0;
  private example?: string;

  constructor(private readonly http: HttpClient) {}

  /** A repository of several databases has each number more than once, and one record must not stand for another. */
  convert(record: XmlElement): AdlibRecord {
    const converted = toAdlibRecord(record);
    // A copy, because a slice would keep its whole page in memory.
    const identifier = Buffer.from(identifierOf(record)).toString();
    if (converted.priref === undefined) {
      this.unnumbered++;
      this.example ??= identifier.slice(0, 200);
      return converted;
    }
    const other = this.identifiers.get(converted.priref) ?? identifier;
    if (other !== identifier)
      throw this.http.failure(
        `has both ${other} and ${identifier}, which end in the same number.`,
        'Choose one database with <Source set>.',
      );
    this.identifiers.set(converted.priref, identifier);
    if (this.stems.size < 2) this.stems.add(identifier.replace(/(?<!\d)\d+$/, ''));
    return converted;
  }

  /** If most identifiers lack a number, the rest are not trusted either: now and then a hash is all digits. */
  get isMostlyUnnumbered(): boolean {
    return this.unnumbered > this.identifiers.size;
  }

  refuseIfMostlyUnnumbered(hasSeenAll: boolean): void {
    const canTell = hasSeenAll || this.unnumbered + this.identifiers.size >= ENOUGH_TO_TELL;
    if (!canTell || !this.isMostlyUnnumbered) return;
    throw this.http.failure(
      `has identifiers that do not end in the record's number, such as "${this.example}".`,
      "Choose a set whose identifiers are like collect:123, or use the collection's WebAPI or an export.",
      'bad-input',
    );
  }
}
