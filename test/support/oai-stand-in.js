import { fieldsXml, wallTime } from './collection.js';
import { HTTP_FAULTS, startStandIn } from './stand-in.js';

/**
 * Answers as oai.ashx does, with tokens that count positions. `quirks` may be changed at any time:
 * pageSize, takesDaysOnly, hidesDeletions, hasSingleUseTokens, hasOneToken, expiringTokens (how many), repeatsPage,
 * omitsCount, broken (numbers), identify(priref) and lacksGetRecord. The set `web` has the records that are not `isUnlisted`.
 */
export async function startOai(t, collection, quirks = {}, makeServer = undefined) {
  const tokens = new Map();
  const stamp = (seconds) => (quirks.takesDaysOnly ? wallTime(seconds).slice(0, 10) : `${wallTime(seconds)}Z`);
  const error = (code) => `<error code="${code}">See the protocol</error>`;

  function metadata(priref, prefix) {
    const { title, isPublic, embargo, more } = collection.records.get(priref);
    if (quirks.broken?.includes(priref)) return '';
    if (prefix === 'oai_adlib')
      return `<record priref="${priref}"><priref>${priref}</priref><Title><title>${title}</title></Title><web>${isPublic ? 'x' : ''}</web>${fieldsXml({ embargo, ...more })}</record>`;
    return `<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
      <dc:title xml:lang="en">${title}</dc:title><dc:creator>Varrow, Edith</dc:creator><dc:date>1901</dc:date><dc:type>painting</dc:type>
      <dc:identifier>https://example.org/${priref}</dc:identifier><dc:identifier>A ${priref}</dc:identifier></oai_dc:dc>`;
  }

  function recordXml(priref, prefix) {
    const live = collection.records.get(priref);
    const identifier = quirks.identify?.(priref) ?? `collect:${priref}`;
    const header = `<header${live ? '' : ' status="deleted"'}><identifier>${identifier}</identifier><datestamp>${stamp(live?.modified ?? collection.deleted.get(priref))}</datestamp>${live?.isUnlisted ? '' : '<setSpec>web</setSpec>'}</header>`;
    return `<record>${header}${live ? `<metadata>${metadata(priref, prefix)}</metadata>` : ''}</record>`;
  }

  function listRecords({ resumptionToken, ...given }) {
    if (resumptionToken && (!tokens.has(resumptionToken) || quirks.expiringTokens-- > 0))
      return error('badResumptionToken');
    const { metadataPrefix, set, from, until, position = 0 } = tokens.get(resumptionToken) ?? given;
    if (quirks.hasSingleUseTokens) tokens.delete(resumptionToken);
    if (!['oai_adlib', 'oai_dc'].includes(metadataPrefix)) return error('cannotDisseminateFormat');
    if (from && from.length !== stamp(0).length) return error('badArgument');

    const since = from ? Date.parse(from) / 1000 : -Infinity;
    const isAsked = (time) => time >= since && !(until && stamp(time) > until);
    const live = [...collection.records].filter(
      ([, { modified, isUnlisted }]) => isAsked(modified) && !(set && isUnlisted),
    );
    const gone = quirks.hidesDeletions ? [] : [...collection.deleted].filter(([, time]) => isAsked(time));
    const found = [...live, ...gone].map(([priref]) => priref).sort((a, b) => a - b);
    if (found.length === 0) return error('noRecordsMatch');
    const end = position + (quirks.pageSize ?? 100);
    const token = end < found.length ? `token ${quirks.hasOneToken ? 0 : standIn.requests.length}&amp;+` : '';
    tokens.set(token.replace('&amp;', '&'), {
      metadataPrefix,
      set,
      from,
      until,
      position: quirks.repeatsPage ? position : end,
    });
    const page = found.slice(position, end);
    standIn.transferred += page.length;
    const count = quirks.omitsCount ? '' : ` completeListSize="${found.length}"`;
    return `<ListRecords>${page.map((priref) => recordXml(priref, metadataPrefix)).join('')}<resumptionToken${count}>${token}</resumptionToken></ListRecords>`;
  }

  function getRecord({ identifier, metadataPrefix }) {
    const priref = Number(identifier.replace('collect:', ''));
    if (quirks.lacksGetRecord) return error('badVerb');
    return collection.records.has(priref)
      ? `<GetRecord>${recordXml(priref, metadataPrefix)}</GetRecord>`
      : error('idDoesNotExist');
  }

  function answer({ verb, ...query }) {
    const identity = `<Identify><granularity>${quirks.takesDaysOnly ? 'YYYY-MM-DD' : 'YYYY-MM-DDThh:mm:ssZ'}</granularity></Identify>`;
    const formats = ['oai_dc', 'oai_adlib'].map(
      (prefix) => `<metadataFormat><metadataPrefix>${prefix}</metadataPrefix></metadataFormat>`,
    );
    const fixed = {
      Identify: identity,
      ListMetadataFormats: `<ListMetadataFormats>${formats.join('')}</ListMetadataFormats>`,
      ListSets: '<ListSets><set><setSpec>web</setSpec><setName>For the web</setName></set></ListSets>',
    };
    const content =
      { ListRecords: listRecords, GetRecord: getRecord }[verb]?.(query) ?? fixed[verb] ?? error('badVerb');
    return `<?xml version="1.0" encoding="utf-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>${wallTime(collection.time)}Z</responseDate>${content}</OAI-PMH>`;
  }

  const standIn = await startStandIn(t, answer, makeServer);
  return Object.assign(standIn, {
    quirks,
    transferred: 0,
    faults: HTTP_FAULTS,
    hidesDeletions: quirks.hidesDeletions,
    source: (more = 'prefix="oai_adlib" retries="0"') =>
      `<Source type="oai" url="http://127.0.0.1:${standIn.port}/oai.ashx" ${more}/>`,
  });
}
