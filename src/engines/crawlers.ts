/** Crawlers by what their User-Agent claims, which anyone can claim. The first that fits counts. */
const ENGINE_PATTERNS = {
  Google: /googlebot|google-inspectiontool|googleother|storebot-google/i,
  Bing: /bingbot|msnbot|bingpreview/i,
  Yandex: /yandexbot|yandex\.com\/bots/i,
  Apple: /applebot/i,
  'AI crawlers': /gptbot|oai-searchbot|claudebot|claude-searchbot|perplexitybot|ccbot|bytespider|meta-externalagent/i,
  'Other crawlers': /bot\b|crawl|spider|slurp|scrapy|ms search/i,
};

export type Engine = keyof typeof ENGINE_PATTERNS;

export const ENGINES = Object.keys(ENGINE_PATTERNS) as Engine[];

const LONGEST_AGENT = 400;

export function engineOf(agent: string): Engine | undefined {
  const head = agent.slice(0, LONGEST_AGENT);
  return ENGINES.find((engine) => ENGINE_PATTERNS[engine].test(head));
}
