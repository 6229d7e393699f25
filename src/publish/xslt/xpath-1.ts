// In XSLT 1.0 these functions turn any argument into a number. Saxon's compatible mode gives NaN for a field instead,
// and fails a sum over an empty one. So a 1.0 stylesheet's calls are pointed at the definitions below.

const NAMESPACE = 'urn:sitemapper:xpath-1';
const STRING_OR_CALL =
  /'[^']*'|"[^"]*"|&quot;.*?&quot;|&apos;.*?&apos;|(?<![\w.:$@}-])(format-number|round|floor|ceiling|substring|sum)(?=\s*\()/gs;
const ATTRIBUTE = /([^\s=]+)(\s*=\s*)(["'])(.*?)\3/gs;
const EXPRESSION_ATTRIBUTES = ['select', 'test', 'match', 'use', 'value', 'count', 'from'];

/** Each function's parameters and body. The two-argument `round` and `sum` are for 2.0 code that says it is 1.0. */
const DEFINITIONS = [
  ['format-number', 'a b', 'format-number(number($a[1]), string($b[1]))'],
  ['format-number', 'a b c', 'format-number(number($a[1]), string($b[1]), string($c[1]))'],
  ['round', 'a', 'round(number($a[1]))'],
  ['round', 'a b', 'round(number($a[1]), $b)'],
  ['floor', 'a', 'floor(number($a[1]))'],
  ['ceiling', 'a', 'ceiling(number($a[1]))'],
  ['substring', 'a b', 'substring(string($a[1]), number($b[1]))'],
  ['substring', 'a b c', 'substring(string($a[1]), number($b[1]), number($c[1]))'],
  ['sum', 'a', 'sum($a ! number())'],
  ['sum', 'a b', 'sum($a ! number(), $b)'],
] as const;

/** The definitions that a text needs after `withXPath1Calls`. */
export function xPath1FunctionsFor(text: string): string {
  return DEFINITIONS.filter(([name]) => text.includes(`Q{${NAMESPACE}}${name}`))
    .map(([name, parameters, body]) => {
      const declared = parameters.replace(/\w/g, '<xsl:param name="$&"/>');
      return `<xsl:function name="one:${name}" xmlns:one="${NAMESPACE}">${declared}<xsl:sequence select="${body}"/></xsl:function>`;
    })
    .join('\n');
}

/** Rewrites the calls in one start tag: in an instruction's expressions, and between braces in any other attribute. */
export function withXPath1Calls(tag: string, isInstruction: boolean): string {
  return tag.replace(ATTRIBUTE, (_, name: string, equals: string, quote: string, value: string) => {
    const rewritten =
      isInstruction && EXPRESSION_ATTRIBUTES.includes(name)
        ? redirectCalls(value)
        : value.replace(/\{\{|\{[^}]*\}/g, redirectCalls);
    return `${name}${equals}${quote}${rewritten}${quote}`;
  });
}

function redirectCalls(expression: string): string {
  return expression.replace(STRING_OR_CALL, (match, name?: string) => (name ? `Q{${NAMESPACE}}${name}` : match));
}
