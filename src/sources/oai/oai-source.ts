import { FormatError } from '../../adlib/format-error.js';
import type { XmlElement } from '../../adlib/record.js';
import { childNamed, parseXmlTree } from '../../adlib/xml-tree.js';
import { SECONDS_A_DAY } from '../../model/dates.js';
import { digestOf } from '../../model/fingerprint.js';
import type { OaiSourceSettings } from '../../settings/source-settings.js';
import { HttpClient } from '../http/client.js';
import type { HarvestPage, HarvestSource } from '../source.js';
import { toAdlibRecord } from './oai-records.js';

const MAX_RESTARTS = 3;

/** An OAI-PMH 2.0 repository whose identifiers end in a number. */
export class OaiSource implements HarvestSource {
  readonly kind = 'harvest';
  private readonly http: HttpClient;
  private knownGranularity?: number;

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
  async *harvest(from?: number): AsyncGenerator<HarvestPage> {
    const { prefix, set } = this.settings;
    const first = {
      metadataPrefix: prefix,
      ...(set && { set }),
      ...(from !== undefined && { from: await this.format(from) }),
    };
    const seenPages = new Set<number>();
    let restarts = 0;
    let token: string | undefined;
    do {
      const response = await this.ask({ verb: 'ListRecords', ...(token ? { resumptionToken: token } : first) });
      const answeredAt = Math.floor(
        (Date.parse(childNamed(response, 'responseDate')?.text.trim() ?? '') || Date.now()) / 1000,
      );
      const error = childNamed(response, 'error');
      if (error?.attributes.code === 'noRecordsMatch') {
        yield { records: [], answeredAt };
        return;
      }
      if (error?.attributes.code === 'badResumptionToken' && token && restarts++ < MAX_RESTARTS) {
        seenPages.clear();
        token = '';
        continue;
      }
      const list = childNamed(response, 'ListRecords');
      if (!list) {
        const reason = error ? `${error.attributes.code}: ${error.text.trim().slice(0, 200)}` : 'no list of records';
        throw this.http.failure(`answered with ${reason}. If it goes on, check set and prefix in <Source>.`);
      }

      const records = list.children.filter(({ name }) => name === 'record');
      const resumption = childNamed(list, 'resumptionToken');
      const next = resumption?.text.trim() || undefined;
      // A token may stay the same while its pages differ, so it is the page that shows a loop.
      const page = digestOf(records.map((record) => childNamed(record, 'header')?.text).join() || `after ${token}`);
      if (seenPages.has(page))
        throw this.http.failure(
          'keeps giving the same page, so its list has no end. Ask its provider to mend the resumption tokens, or use an export.',
        );
      seenPages.add(page);
      yield {
        records: records.map(toAdlibRecord),
        answeredAt,
        expected: Number(resumption?.attributes.completeListSize) || undefined,
      };
      token = next;
    } while (token !== undefined);
  }

  close(): Promise<void> {
    return this.http.close();
  }

  private async format(seconds: number): Promise<string> {
    const time = new Date(seconds * 1000).toISOString();
    return (await this.granularity()) === 1 ? `${time.slice(0, 19)}Z` : time.slice(0, 10);
  }

  private async ask(parameters: Record<string, string>): Promise<XmlElement> {
    try {
      return parseXmlTree(await this.http.getXml(parameters));
    } catch (error) {
      throw error instanceof FormatError
        ? this.http.failure(`gave XML that is not well-formed (${error.message})`)
        : error;
    }
  }
}
