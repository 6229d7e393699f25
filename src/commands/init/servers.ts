import { unescape as percentDecode } from 'node:querystring';
import type { XmlElement } from '../../axiell/record.js';
import { childNamed, parseXmlTree } from '../../axiell/xml-tree.js';
import { isHttpUrl } from '../../domain/links.js';
import { hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import type { Environment } from '../../settings/document.js';
import type { HttpAccess } from '../../settings/source-settings.js';
import { HttpClient } from '../../sources/http/client.js';
import { OaiSource } from '../../sources/oai/oai-source.js';
import { parseResponse } from '../../sources/oai/response.js';
import type { Dialogue, Finds, Offer } from './plan.js';
import { fieldNamesIn } from './suggestions.js';

const PASSWORD_VARIABLE = 'SITEMAPPER_SOURCE_PASSWORD';
const AXIELL_FORMAT = /adlib|axiell|raw/i;
const DUBLIN_CORE = 'oai_dc';
// A harvest's first page may hold nothing but deleted records.
const PAGES_TO_TRY = 5;

const PROTOCOL_PARAMETER =
  /^(database|search|xmltype|fields|limit|startfrom|output|command|verb|set|metadataPrefix|from|until|identifier|resumptionToken|language|lang)$/i;

/** A WebAPI or OAI-PMH URL as it was pasted. Its secrets go into `environment`, and the settings name the variables. */
export class Server {
  /** For `Source`. */
  readonly attributes: Record<string, string | undefined>;
  private readonly url: URL;
  private readonly asked = new Map<string, string>();
  private readonly access: HttpAccess = { timeoutSeconds: 30, retries: 0 };

  constructor(pasted: string, givenUser: string | undefined, environment: Environment) {
    if (!isHttpUrl(pasted))
      throw new SitemapperError('settings', 'Give the whole URL, such as https://api.example.org/wwwopac.ashx.');
    const { origin, pathname, searchParams, username, password } = new URL(pasted);
    this.url = new URL(origin + pathname);
    const query: string[] = [];
    for (const [name, value] of searchParams) {
      if (PROTOCOL_PARAMETER.test(name)) this.asked.set(name.toLowerCase(), value);
      else {
        this.url.searchParams.append(name, value);
        // Any other parameter may be an API key, so its value stays out of the settings.
        const variable = `SITEMAPPER_SOURCE_${name.toUpperCase().replace(/\W/g, '_')}`;
        environment[variable] = encodeURIComponent(value);
        query.push(`${encodeURIComponent(name)}=${value && `\${${variable}}`}`);
      }
    }
    const user = givenUser ?? (percentDecode(username) || undefined);
    if (password) environment[PASSWORD_VARIABLE] = percentDecode(password);
    const secret = environment[PASSWORD_VARIABLE];
    if (user && !secret)
      throw new SitemapperError(
        'settings',
        `Put the password of ${user} in the environment variable ${PASSWORD_VARIABLE}.`,
      );
    if (user && secret) this.access.login = { kind: user.includes('\\') ? 'ntlm' : 'basic', user, password: secret };
    this.attributes = {
      url: `${origin}${pathname}${query.length > 0 ? `?${query.join('&')}` : ''}`,
      user,
      password: user && `\${${PASSWORD_VARIABLE}}`,
    };
  }

  async find(named: string[]): Promise<Finds> {
    const address = this.url.origin + this.url.pathname;
    const asOai = async (): Promise<Finds> => {
      const formats = (await this.listed('ListMetadataFormats')).flatMap(
        (format) => textOf(format, 'metadataPrefix') ?? [],
      );
      return {
        what: `the OAI-PMH repository at ${address}`,
        offers: await this.sets(),
        complete: async (offer, dialogue) => {
          const tell = (line: string): void => dialogue.tell(`${offer.name}: ${line}`);
          const prefix =
            this.asked.get('metadataprefix') ?? (await this.fullestFormat(formats, offer.source?.set, tell));
          return { ...offer, source: { ...offer.source, prefix } };
        },
      };
    };
    const asWebApi = async (): Promise<Finds> => ({
      what: `the WebAPI at ${address}`,
      offers: await this.databases(named),
    });
    if (this.asked.has('verb') || /oai/i.test(this.url.pathname)) return asOai();
    if (/wwwopac/i.test(this.url.pathname)) return asWebApi();
    return asOai().catch(asWebApi);
  }

  /** The WebAPI is asked for its list only if no database was named, since a site may have switched that off. */
  async databases(named: string[] = []): Promise<Offer[]> {
    // A search for one record is an example, and any other is a selection.
    const search = /^(all|priref\s*=\s*\d+)?$/i.test(this.asked.get('search') ?? '')
      ? undefined
      : this.asked.get('search');
    const offer = (name: string, about?: string): Offer => ({
      name,
      about,
      source: { type: 'webapi', ...this.attributes, database: name, search },
    });
    const known = named.length > 0 ? named : [this.asked.get('database') ?? []].flat();
    if (known.length > 0) return known.map((name) => offer(name));

    const root = await this.get('adlibXML', { command: 'listdatabases', limit: '1000' });
    const offers = (childNamed(root, 'recordList')?.children ?? []).flatMap((record) => {
      const name = textOf(record, 'database');
      return name ? offer(name, textOf(record, 'datasource')) : [];
    });
    if (offers.length > 0) return offers;
    throw new SitemapperError(
      'settings',
      'This WebAPI does not list its databases.',
      'Add ?database=collect to its URL, with your own alias from adlibweb.xml.',
    );
  }

  private async sets(): Promise<Offer[]> {
    const offer = (set?: string, about?: string): Offer => ({
      name: set ?? 'collect',
      about,
      source: { type: 'oai', ...this.attributes, set },
    });
    if (this.asked.has('set')) return [offer(this.asked.get('set'))];
    const sets = (await this.listed('ListSets')).filter(({ name }) => name === 'set');
    return sets.length > 0 ? sets.map((set) => offer(textOf(set, 'setSpec'), textOf(set, 'setName'))) : [offer()];
  }

  /** A repository lists the formats of all its sets together, so each is tried on the set itself. */
  private async fullestFormat(
    formats: string[],
    set: string | undefined,
    tell: (line: string) => void,
  ): Promise<string> {
    const named = formats.filter((prefix) => AXIELL_FORMAT.test(prefix));
    const offered: { prefix: string; fields: number }[] = [];
    let hasRecords = false;
    for (const prefix of new Set([...formats, DUBLIN_CORE])) {
      const records = await this.firstRecords(prefix, set).catch((error: unknown) => {
        // Unusable identifiers stop init: another format would have the same ones, and only hide the fault.
        if (!(error instanceof SitemapperError) || error.code === 'bad-input') throw error;
        if (named.includes(prefix)) tell(`the format ${prefix} is passed over. ${error.problem}`);
        return [];
      });
      const fields = fieldNamesIn(records);
      hasRecords ||= fields.length > 0;
      if (named.includes(prefix) ? fields.length > 0 : fields.includes('priref'))
        offered.push({ prefix, fields: fields.length });
    }
    const [fullest] = offered.sort((a, b) => b.fields - a.fields);
    if (fullest) tell(`read as ${fullest.prefix}, which has the most fields.`);
    else if (hasRecords) tell(`read as ${DUBLIN_CORE}, since no format has Axiell's own fields.`);
    // An empty set has no fields to compare, so the format is chosen by its name.
    return fullest?.prefix ?? (hasRecords ? undefined : named[0]) ?? DUBLIN_CORE;
  }

  private async firstRecords(prefix: string, set: string | undefined): Promise<XmlElement[]> {
    const source = new OaiSource({ type: 'oai', url: this.url.href, set, prefix, access: this.access });
    let pages = 0;
    try {
      for await (const { records } of source.harvest()) {
        const live = records.filter(({ isDeleted }) => !isDeleted);
        if (live.length > 0 || ++pages === PAGES_TO_TRY) return live.map(({ element }) => element);
      }
      return [];
    } finally {
      await source.close();
    }
  }

  private async listed(verb: string): Promise<XmlElement[]> {
    return childNamed(await this.get('OAI-PMH', { verb }), verb)?.children ?? [];
  }

  private async get(root: string, parameters: Record<string, string>): Promise<XmlElement> {
    const client = new HttpClient(this.url.href, this.access, root);
    try {
      if (root === 'OAI-PMH') return (await client.getDocument(parameters, parseResponse)).document;
      return parseXmlTree(await client.getXml(parameters));
    } catch (error) {
      const cure = hasCode(error, 'login')
        ? `Give a login with --user, and its password in ${PASSWORD_VARIABLE}.`
        : 'Check the URL in a browser.';
      // The client's own cures speak of settings that do not exist yet.
      throw new SitemapperError(
        'unreachable',
        error instanceof SitemapperError ? error.problem : messageOf(error),
        cure,
      );
    } finally {
      await client.close();
    }
  }
}

function textOf(parent: XmlElement, name: string): string | undefined {
  return childNamed(parent, name)?.text.trim() || undefined;
}

/** Gives databases that are known by their .inf the WebAPI as their source. */
export async function withWebApi(
  offers: Offer[],
  server: Server,
  areAliases: boolean,
  dialogue: Dialogue,
): Promise<Offer[]> {
  const aliases = await server.databases(areAliases ? offers.map(({ name }) => name) : []);
  return offers.map((offer) => {
    const wanted = shortLocationOf(offer.location ?? '');
    const named = aliases.filter(({ name }) => name.toLowerCase() === offer.name.toLowerCase());
    const at = (location?: string): Offer[] =>
      aliases.filter(({ about }) => about && shortLocationOf(about) === location);
    const fitting = [at(wanted), at(wanted.split('>')[0])];
    // Aliases of one database can differ in what they let through, so none is picked at random.
    const [alias, rival] =
      [
        named.filter((each) => !each.about || fitting.flat().includes(each)),
        ...fitting,
        offers.length === 1 ? aliases.filter(({ about }) => !about) : [],
        named,
      ].find(({ length }) => length > 0) ?? [];
    if (!alias || rival) {
      const names = aliases.map(({ name }) => name).join(', ');
      throw new SitemapperError(
        'settings',
        `It is not clear which of the WebAPI's databases (${names}) is ${offer.name}.`,
        'Set up one at a time, with --database and ?database=alias in the URL.',
      );
    }
    dialogue.tell(`${offer.name}: read from ${alias.name} in the WebAPI.`);
    // An alias from adlibweb.xml already selects its dataset, so it needs no Location. Other databases keep theirs.
    return { ...offer, source: alias.source, location: areAliases ? undefined : offer.location };
  });
}

function shortLocationOf(location: string): string {
  return location
    .replace(/^.*[\\/+]/, '')
    .replace(/\.inf(?=>|$)/i, '')
    .toLowerCase();
}
