import type { Validators } from '../../catalogue/editions.js';
import type { CatalogueReader } from '../../catalogue/reader.js';
import type { Topic, TopicKind } from '../../domain/cards.js';
import type { Version } from '../../domain/languages.js';
import type { Range } from '../../domain/ranges.js';
import { SitemapperError } from '../../platform/errors.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { html } from '../pages/markup.js';
import { partsOf } from '../pages/relatives.js';
import type { Site } from '../pages/site.js';
import { blockList, rootList } from './blocks.js';
import { entriesOf, type List, ListContext, nextLink } from './list-page.js';
import { pageOf } from './paging.js';
import { searchList } from './search.js';
import { directoryList, topicList } from './topics.js';

export type WantedList =
  | { kind: 'root'; query?: string }
  | { kind: 'block'; block: Range }
  | { kind: 'directory'; of: TopicKind; from?: string }
  | { kind: 'topic'; topic: Omit<Topic, 'name'>; from?: number }
  | { kind: 'parts'; of: number; from: number };

export interface ListAnswer extends Validators {
  body: string;
}

/** Undefined for a list that would be empty. The database's root list and a search are always answered. */
export function answerList(
  { settings, catalogue, edition }: { settings: DatabaseSettings; catalogue: CatalogueReader; edition: Validators },
  site: Site,
  wanted: WantedList,
  version: Version,
): ListAnswer | undefined {
  const context = new ListContext(site, settings, catalogue, version);
  return catalogue.atOnce(() => {
    const list = listOf(context, wanted);
    // A 404 would drop a topic's page from search, for no more than a hold or an edit to the settings.
    if (!list && wanted.kind !== 'block' && context.lacksRecords)
      throw new SitemapperError('unavailable', 'This list cannot be shown just now.', 'Please try again later.');
    if (!list) return undefined;
    const body = context.write(list);
    const changedAt = Math.max(edition.changedAt, list.changedAt, context.mentions.cardsChangedAt);
    return { body, etag: fingerprint(edition.etag, body), changedAt };
  });
}

function listOf(context: ListContext, wanted: WantedList): List | undefined {
  switch (wanted.kind) {
    case 'root':
      return wanted.query?.trim() ? searchList(context, wanted.query) : rootList(context);
    case 'block':
      return blockList(context, wanted.block);
    case 'directory':
      return directoryList(context, wanted.of, wanted.from);
    case 'topic':
      return topicList(context, wanted.topic, wanted.from);
    case 'parts':
      return partsList(context, wanted.of, wanted.from);
  }
}

/** The parts that a record's own page has no room for. */
function partsList(context: ListContext, priref: number, from: number): List | undefined {
  const { say, mentions, urls } = context;
  const whole = mentions.of(priref);
  const { numbers, next } = pageOf((limit) => partsOf(priref, mentions, from, limit));
  if (!whole || numbers.length === 0) return undefined;
  return {
    heading: say('More parts'),
    title: `${whole.label} · ${say('More parts')} · ${say('from record {0}', from)}`,
    trail: [{ name: whole.label, url: whole.url }],
    content: html`${entriesOf(mentions.ofAll(numbers))}\n${nextLink(context, next ? urls.parts(priref, next) : undefined)}`,
    urlIn: (each) => each.parts(priref, from),
    changedAt: mentions.changedAt,
  };
}
