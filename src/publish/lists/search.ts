import { Drawer, keyIn } from '../../catalogue/filing.js';
import { keyOfName } from '../../domain/ancestry.js';
import { shortened } from '../../platform/wording.js';
import { withXmlCharacters } from '../../platform/xml-characters.js';
import { html, type Markup } from '../pages/markup.js';
import { entriesOf, type List, type ListContext } from './list-page.js';

const MAX_RESULTS = 50;
const MAX_WORDS = 8;
const MAX_QUERY_CHARACTERS = 200;
// A search holds up every other request meanwhile.
const BUDGET_MS = 100;

/** The first records that have all the words of the query. */
export function searchList(context: ListContext, asked: string): List {
  const { say, mentions, catalogue } = context;
  const query = shortened(withXmlCharacters(asked).replace(/\s+/g, ' ').trim(), MAX_QUERY_CHARACTERS);
  const deadline = performance.now() + BUDGET_MS;
  const found = catalogue.cards.search(wordsOf(query), MAX_RESULTS + 1, () => performance.now() > deadline);
  // Exact object numbers come first: "AB 12" also matches the words of AB 12.1 to AB 12.900, which could crowd it out.
  const numbered = mentions.filedUnder(keyIn(Drawer.Twins, keyOfName(query)), 1, MAX_RESULTS);
  const numbers = [...new Set([...numbered, ...found.numbers])];

  const outcome = (): string => {
    if (numbers.length > MAX_RESULTS) return say('These are the first {0}. Add a word to find fewer.', MAX_RESULTS);
    if (found.isCutShort || context.lacksRecords) return say('Not all records could be searched just now.');
    return numbers.length > 0
      ? say('Records found: {0}', numbers.length)
      : say('Nothing was found. Try fewer words, and write them in full.');
  };
  return {
    heading: say('Search'),
    title: `${query} · ${say('Search')}`,
    trail: [],
    content: html`${searchForm(context, query)}
<p>${outcome()}</p>
${numbers.length > 0 && entriesOf(mentions.ofAll(numbers.slice(0, MAX_RESULTS)))}`,
    urlIn: (urls) => urls.root(query),
    changedAt: catalogue.cards.lastCommitAt,
  };
}

/** Splits a query into words as the full-text index does, so that nothing in it is read as search syntax. */
export function wordsOf(query: string): string[] {
  return [...new Set(query.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu))].slice(0, MAX_WORDS);
}

export function searchForm({ say, urls }: ListContext, query = ''): Markup {
  // A form drops the query of its own address.
  return html`<form class="search" role="search" action="${urls.root().replace(/\?.*/, '')}">
<label for="q">${say('Title, maker or object number')}</label>
<input type="search" id="q" name="q" value="${query}" maxlength="${MAX_QUERY_CHARACTERS}" required>
${urls.lang && html`<input type="hidden" name="lang" value="${urls.lang}">`}
<button class="button">${say('Search')}</button>
</form>`;
}
