import type { CountedTopic } from '../../catalogue/card-index.js';
import { topicKeyOf } from '../../catalogue/filing.js';
import { TOPIC_KINDS, type Topic, type TopicKind } from '../../domain/cards.js';
import { shortened } from '../../platform/wording.js';
import { html, type Markup } from '../pages/markup.js';
import { entriesOf, type List, type ListContext, nextLink } from './list-page.js';
import { pageOf } from './paging.js';

/** With fewer records, a topic's page says nothing that theirs do not. */
const FEWEST_TO_INDEX = 3;
const MAX_LARGEST = 10;
const DIRECTORY_PAGE = 56;
const MAX_DESCRIPTION_CHARACTERS = 300;
const INITIALS = [...'abcdefghijklmnopqrstuvwxyz'];
const WORDS = {
  maker: { one: 'Creator', many: 'Makers', all: 'All makers' },
  type: { one: 'Object name', many: 'Object names', all: 'All object names' },
};

/** The public records of one maker or object name, from a record number on. */
export function topicList(context: ListContext, wanted: Omit<Topic, 'name'>, from = 1): List | undefined {
  const { say, mentions, urls, catalogue } = context;
  const key = topicKeyOf(wanted);
  const topic = catalogue.cards.topic(key);
  const { numbers, next } = pageOf((limit) => mentions.filedUnder(key, from, limit));
  if (topic?.slug !== wanted.slug || numbers.length === 0) return undefined;

  const start = numbers[0] === mentions.filedUnder(key, 1, 1)[0] ? undefined : from;
  const records = mentions.ofAll(numbers);
  const name = nameOf(context, topic);
  const [size, place] = [
    say('Public records: {0}', context.count(topic.count)),
    start && say('from record {0}', start),
  ];
  const names = [...new Set(records.map((record) => record.name))].join('; ');
  return {
    heading: name,
    title: [name, place, say(WORDS[topic.kind].one)].filter(Boolean).join(' · '),
    trail: [{ name: say(WORDS[topic.kind].many), url: urls.directory(topic.kind) }],
    content: html`<p class="byline">${size}${place && html` · ${place} · <a href="${urls.topic(topic)}">${say('First page')}</a>`}</p>
${entriesOf(records)}
${nextLink(context, next ? urls.topic(topic, next) : undefined)}`,
    urlIn: (each) => each.topic(topic, start),
    description:
      topic.count >= FEWEST_TO_INDEX || context.lacksRecords
        ? shortened(`${name} · ${size} · ${names}`, MAX_DESCRIPTION_CHARACTERS)
        : undefined,
    changedAt: catalogue.cards.lastCommitAt,
  };
}

/** All makers or all object names, in the order of their slugs. */
export function directoryList(context: ListContext, kind: TopicKind, from = ''): List | undefined {
  const { say, urls, catalogue } = context;
  const topics = catalogue.cards.topicsFrom(kind, from, DIRECTORY_PAGE + 1);
  if (topics.length === 0) return undefined;
  const [next] = topics.splice(DIRECTORY_PAGE);
  const initials = INITIALS.filter((initial) => catalogue.cards.topicsFrom(kind, initial, 1)[0]?.slug[0] === initial);
  const links = initials.map((initial) => html`<a href="${urls.directory(kind, initial)}">${initial}</a>`);
  return {
    heading: say(WORDS[kind].many),
    title: [say(WORDS[kind].many), from && `${topics[0]?.slug}…`].filter(Boolean).join(' · '),
    trail: [],
    content: html`${(next !== undefined || from !== '') && html`<p class="initials">${links}</p>`}
${linksTo(context, topics)}
${nextLink(context, next && urls.directory(kind, next.slug))}`,
    urlIn: (each) => each.directory(kind, from),
    changedAt: catalogue.cards.lastCommitAt,
  };
}

/** The topics that have most records, and the ways to all the others, in at most so many links. */
export function largestTopics(context: ListContext, maxLinks: number): Markup | undefined {
  const { say, urls, catalogue } = context;
  const each = Math.min(MAX_LARGEST, Math.floor(maxLinks / TOPIC_KINDS.length) - 1);
  const sections = TOPIC_KINDS.flatMap((kind) => {
    const topics = catalogue.cards.largestTopics(kind, each + 1);
    if (topics.length === 0) return [];
    const all = topics.length > each && html`<p><a href="${urls.directory(kind)}">${say(WORDS[kind].all)}</a></p>`;
    return html`<section>\n<h2>${say(WORDS[kind].many)}</h2>\n${linksTo(context, topics.slice(0, each))}\n${all}\n</section>`;
  });
  return sections.length > 0 ? html`<div class="ways-in">\n${sections}\n</div>` : undefined;
}

function linksTo(context: ListContext, topics: CountedTopic[]): Markup {
  const items = topics.map(
    (topic) =>
      html`<li><a href="${context.urls.topic(topic)}">${nameOf(context, topic)}</a> <span>${context.count(topic.count)}</span></li>`,
  );
  return html`<ul class="topics">\n${items}\n</ul>`;
}

/** The name as the topic's first public record spells it, so that a withdrawn record's spelling is never shown. */
function nameOf({ mentions }: ListContext, topic: CountedTopic): string {
  const [first = 0] = mentions.filedUnder(topicKeyOf(topic), 1, 1);
  const named = mentions.caption(first)?.topics.find(({ kind, slug }) => kind === topic.kind && slug === topic.slug);
  return named?.name ?? topic.slug;
}
