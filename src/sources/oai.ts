import { withAdlibTwin } from '../axiell/dublin-core.js';
import { type AdlibRecord, parsePriref, saysDeleted, type XmlElement } from '../axiell/record.js';
import { buildRecord } from '../axiell/record-builder.js';
import { childNamed, parseXmlTree } from '../axiell/xml-tree.js';
import { SECONDS_A_DAY } from '../platform/clock.js';
import { FormatError } from '../platform/errors.js';
import { digestOf } from '../platform/fingerprint.js';
import type { OaiSourceSettings } from '../settings/source-settings.js';
import { HttpClient } from './http/client.js';
import type { HarvestPage, HarvestSource } from './source.js';

const MAX_RESTARTS = 3;
const PAGES_TO_SEARCH = 5;

/** An OAI-PMH 2.0 repository whose identifiers end in a number. */
export class OaiSource implements HarvestSource {
  readonly kind = 'harvest';
  private readonly http: HttpClient;
  private knownGranularity?: number;
  /** What stands before the number in an identifier; undefined until one has been seen. */
  private identifierStem?: string;
  private hasGetRecord = true;

  constructor(private readonly settings: OaiSourceSettings) {
    this.http = new HttpClient(settings.url, settings.access, 'OAI-PMH');
  }

  async granularity(): Promise<number> {
    if (this.knownGranularity === undefined) {
      const identity = childNamed(await this.ask({ verb: 'Identify' }), 'Identify');
      // Every repository has to take days.
      this.knownGranularity = childNamed(identity, 'granularity')?.text.includes('hh') ? 1 : SECONDS_A_DAY;
    }
    return this.knownGranularity;
  }

  /** A token that has expired or was used up by a lost answer cannot be had again, so the list starts over. */
  async *harvest(from?: number, until?: number): AsyncGenerator<HarvestPage> {
    const { prefix, set } = this.settings;
    const first = {
      metadataPrefix: prefix,
      ...(set && { set }),
      ...(from !== undefined && { from: await this.format(from) }),
      ...(until !== undefined && { until: await this.format(until) }),
    };
    // A GetRecord that failed gets another chance with each whole harvest.
    if (from === undefined) this.hasGetRecord = true;
    const seenPages = new Set<number>();
    const identifiers = new Map<number, string>();
    let restarts = 0;
    let received = 0;
    let announced: number | undefined;
    let token: string | undefined;
    do {
      const response = await this.ask({ verb: 'ListRecords', ...(token ? { resumptionToken: token } : first) });
      const answeredAt = Math.floor(
        (Date.parse(childNamed(response, 'responseDate')?.text.trim() ?? '') || Date.now()) / 1000,
      );
      const error = childNamed(response, 'error');
      if (error?.attributes.code === 'noRecordsMatch') {
        // In answer to a token it may be a true end, where the list has shrunk, or a fault.
        yield { records: [], answeredAt, isShort: Boolean(token) && received < (announced ?? Infinity) };
        return;
      }
      if (error?.attributes.code === 'badResumptionToken' && token && restarts++ < MAX_RESTARTS) {
        seenPages.clear();
        received = 0;
        token = '';
        continue;
      }
      const list = childNamed(response, 'ListRecords');
      if (!list) {
        const reason = error ? `${error.attributes.code}: ${error.text.trim().slice(0, 200)}` : 'no list of records';
        throw this.http.failure(`answered with ${reason}.`, 'If it goes on, check set and prefix in <Source>.');
      }

      const records = list.children.filter(({ name }) => name === 'record');
      const resumption = childNamed(list, 'resumptionToken');
      const next = resumption?.text.trim() || undefined;
      // A token may stay the same while its pages differ, so it is the page that shows a loop.
      const page = digestOf(records.map((record) => childNamed(record, 'header')?.text).join() || `after ${token}`);
      if (seenPages.has(page))
        throw this.http.failure(
          'keeps giving the same page, so its list has no end.',
          'Ask its provider to mend the resumption tokens, or use an export.',
        );
      seenPages.add(page);
      received += records.length;
      announced = Number(resumption?.attributes.completeListSize) || announced;
      const converted = records.map((record) => this.convert(record, identifiers));
      yield { records: converted, answeredAt, isShort: next === undefined && received < (announced ?? 0) };
      token = next;
    } while (token !== undefined);
  }

  async find(priref: number, datestamp: number | undefined): Promise<AdlibRecord | undefined> {
    const record = await this.getRecord(priref);
    if (record || datestamp === undefined) return record;
    let pages = 0;
    for await (const { records } of this.harvest(datestamp, datestamp)) {
      const found = records.find((each) => each.priref === priref);
      if (found || ++pages === PAGES_TO_SEARCH) return found;
    }
    return undefined;
  }

  close(): Promise<void> {
    return this.http.close();
  }

  /** Some repositories cannot do this at all. It takes no set, so the record has to say that it is in ours. */
  private async getRecord(priref: number): Promise<AdlibRecord | undefined> {
    const { prefix, set } = this.settings;
    if (!this.hasGetRecord || this.identifierStem === undefined) return undefined;
    const question = { verb: 'GetRecord', metadataPrefix: prefix, identifier: this.identifierStem + priref };
    // If the repository as a whole is away, the list that is asked for next says so.
    const response = await this.ask(question).catch(() => undefined);
    const record = childNamed(childNamed(response, 'GetRecord'), 'record');
    this.hasGetRecord = record !== undefined || childNamed(response, 'error')?.attributes.code === 'idDoesNotExist';
    const sets = childNamed(record, 'header')?.children.filter(({ name }) => name === 'setSpec') ?? [];
    const isInSet = !set || sets.some(({ text }) => `${text.trim()}:`.startsWith(`${set}:`));
    const converted = record && isInSet ? toAdlibRecord(record) : undefined;
    return converted?.priref === priref ? converted : undefined;
  }

  /** A repository of several databases has each number more than once, and one record must not stand for another. */
  private convert(record: XmlElement, identifiers: Map<number, string>): AdlibRecord {
    const converted = toAdlibRecord(record);
    if (converted.priref === undefined) return converted;
    const identifier = identifierOf(record);
    this.identifierStem ??= identifier.replace(/\d+$/, '');
    const other = identifiers.get(converted.priref) ?? identifier;
    if (other !== identifier)
      throw this.http.failure(
        `has both ${other} and ${identifier}, which end in the same number.`,
        'Choose one database with <Source set>.',
      );
    // A copy, because a slice would keep its whole page in memory.
    identifiers.set(converted.priref, Buffer.from(identifier).toString());
    return converted;
  }

  private async format(seconds: number): Promise<string> {
    const time = new Date(seconds * 1000).toISOString();
    return (await this.granularity()) === 1 ? `${time.slice(0, 19)}Z` : time.slice(0, 10);
  }

  private async ask(parameters: Record<string, string>): Promise<XmlElement> {
    try {
      return parseResponse(await this.http.getXml(parameters));
    } catch (error) {
      throw error instanceof FormatError
        ? this.http.failure(`gave XML that is not well-formed (${error.message})`)
        : error;
    }
  }
}

const METADATA = /<((?:\w+:)?metadata)[\s>].*?(?:<\/\1>|$)/gs;

/** A record that is not well-formed, or is too large, loses its metadata, so that it does not take the rest of its page with it. */
export function parseResponse(xml: string): XmlElement {
  const parse = (text: string): XmlElement | undefined => {
    try {
      return parseXmlTree(text, 'metadata');
    } catch {
      return undefined;
    }
  };
  return (
    parse(xml) ??
    parseXmlTree(
      xml.replace(METADATA, (metadata) => (parse(metadata) ? metadata : '')),
      'metadata',
    )
  );
}

function identifierOf(record: XmlElement): string {
  return childNamed(childNamed(record, 'header'), 'identifier')?.text.trim() ?? '';
}

/** An OAI `record` as Adlib XML. Its number is the one that ends its identifier. */
export function toAdlibRecord(record: XmlElement): AdlibRecord {
  const header = childNamed(record, 'header');
  const priref = parsePriref(/(?<!\d)\d+$/.exec(identifierOf(record))?.[0] ?? '');
  const content = unwrap(childNamed(record, 'metadata')?.children[0]);
  const fields = content?.name === 'dc' ? content.children.flatMap(withAdlibTwin) : (content?.children ?? []);
  const isDeleted = header?.attributes.status === 'deleted' || saysDeleted(content?.attributes.deleted);
  return {
    ...buildRecord(priref, childNamed(header, 'datestamp')?.text.trim(), fields),
    isDeleted,
    // A broken record is sent as an empty one.
    isUnreadable: !isDeleted && fields.length === 0,
  };
}

function unwrap(content: XmlElement | undefined): XmlElement | undefined {
  return content && /^(adlibXML|recordList)$/i.test(content.name) ? unwrap(content.children[0]) : content;
}
