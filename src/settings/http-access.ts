import { unescape as percentDecode } from 'node:querystring';
import { isHttpUrl } from '../domain/links.js';
import type { Element, Value } from './document.js';
import type { HttpAccess, Login } from './source-settings.js';
import type { Values } from './values.js';

const EXAMPLE_URL = 'https://api.example.org/wwwopac.ashx';

/** The address of a `Source` that is reached over HTTP, without its login, and how to reach it. */
export function readHttpAccess(element: Element, values: Values): { url: string; access: HttpAccess } {
  const { attributes } = element;
  const url = readUrl(values.required(element, 'url', EXAMPLE_URL), values);
  const access = {
    login: readLogin(element, url, values),
    ca: values.path(attributes.ca),
    timeoutSeconds: values.integer(attributes.timeout, 1, 3600) ?? 60,
    retries: values.integer(attributes.retries, 0, 10) ?? 3,
  };
  return { url: url ? url.origin + url.pathname + url.search : '', access };
}

function readUrl(value: Value | undefined, values: Values): URL | undefined {
  const text = values.url(value);
  if (!value || text === undefined) return undefined;
  if (isHttpUrl(text)) return new URL(text);
  return values.problems.error(value, `must be a full URL, such as ${EXAMPLE_URL}.`);
}

function readLogin(element: Element, url: URL | undefined, values: Values): Login | undefined {
  const { user, password, auth, token, tokenHeader, tokenUrl, clientId, clientSecret, scope } = element.attributes;
  const needed = (name: string, example: string): string => values.text(values.required(element, name, example)) ?? '';
  const ways = [
    user ?? password ?? auth ?? (url?.username || undefined),
    token ?? tokenHeader,
    tokenUrl ?? clientId ?? clientSecret ?? scope,
  ];
  if (ways.filter(Boolean).length > 1) {
    return values.problems.error(element, 'has more than one way to log in. Keep one of user, token and clientId.');
  }
  const [asUser, byToken, asClient] = ways.map(Boolean);

  if (asUser) {
    const name = url?.username && !user ? percentDecode(url.username) : needed('user', 'sitemapper');
    const kind = values.choice(auth, ['basic', 'ntlm'] as const) ?? (name.includes('\\') ? 'ntlm' : 'basic');
    return { kind, user: name, password: values.text(password) ?? percentDecode(url?.password ?? '') };
  }
  if (byToken) {
    const header = values.parse(tokenHeader, 'Write the name of a header.', (text) =>
      /^[\w-]+$/.test(text) ? text : undefined,
    );
    return { kind: 'token', header: header ?? 'Token', token: needed('token', '…') };
  }
  if (!asClient) return undefined;
  return {
    kind: 'oauth2',
    tokenUrl: readUrl(values.required(element, 'tokenUrl', 'https://login.example.org/token'), values)?.href ?? '',
    clientId: needed('clientId', 'sitemapper'),
    clientSecret: needed('clientSecret', '…'),
    scope: values.text(scope),
  };
}
