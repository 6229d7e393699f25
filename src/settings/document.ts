import { z } from 'zod';
import { suggest } from '../platform/wording.js';
import { type Element, parseMarkup } from './markup.js';
import { type Problems, Spot } from './problems.js';
import { mapper, ROOT, type WrittenSettings } from './schema.js';

export type Environment = Record<string, string | undefined>;

/** The part of JSON Schema that describes mapper.xml, with what values.ts adds to it. */
interface Shape {
  type?: string;
  properties?: Record<string, Shape>;
  /** Of an element that repeats. */
  items?: Shape;
  /** Of `Source`: a shape for each `type`. */
  oneOf?: Shape[];
  const?: string;
  default?: unknown;
  example?: string;
  keepsEmpty?: boolean;
}

export const VOCABULARY = z.toJSONSchema(mapper, { io: 'input' }) as Shape;

const MAX_VALUE_CHARACTERS = 10_000;

/** What an element may hold, by name. */
export function partsOf(shape: Shape): Record<string, Shape> {
  const { properties, oneOf } = shape.items ?? shape;
  return properties ?? (oneOf ? Object.assign({}, ...oneOf.map(partsOf)) : { text: shape });
}

export function namesIn(shape: Shape): { attributes: string[]; children: string[] } {
  const parts = partsOf(shape);
  const names = Object.keys(parts).filter((name) => name !== 'text');
  const children = names.filter((name) => /^[A-Z]/.test(name) || parts[name]?.type === 'object');
  return { attributes: names.filter((name) => !children.includes(name)), children };
}

/** For each element's name in lower case, the elements in which it may stand, the outermost first. */
const HOMES = new Map<string, string[]>();
noteHomes(ROOT, VOCABULARY);

function noteHomes(parent: string, shape: Shape): void {
  const { children } = namesIn(shape);
  for (const child of children) HOMES.set(child.toLowerCase(), [...homesOf(child), parent]);
  for (const child of children) noteHomes(child, partsOf(shape)[child] ?? {});
}

function homesOf(typed: string): string[] {
  return HOMES.get(typed.toLowerCase()) ?? [];
}

function spelled(typed: string, names: string[]): string | undefined {
  return names.find((name) => name.toLowerCase() === typed.toLowerCase());
}

/** Parses mapper.xml and checks its names against the schema, in any letter case. Unknown ones are reported. */
export function parseDocument(text: string, problems: Problems): Spot {
  const root = parseMarkup(text, (parent, child) => spelled(parent, homesOf(child)) !== undefined, problems);
  if (!spelled(root.name, [ROOT]))
    problems.stop(
      { line: root.line, label: `<${root.name}>` },
      `cannot be the outermost element. A mapper.xml begins with <${ROOT}>.`,
    );
  return toSpot(root, ROOT, VOCABULARY, problems);
}

function toSpot(element: Element, name: string, shape: Shape, problems: Problems): Spot {
  const spot = new Spot(problems, name, `<${name}>`, element.line, element.text);
  const parts = partsOf(shape);
  const { attributes, children } = namesIn(shape);

  for (const [typed, text] of element.attributes) {
    const known = spelled(typed, attributes);
    const attribute = new Spot(problems, known ?? typed, `<${name} ${known ?? typed}>`, element.line, text);
    if (!known) attribute.error(`is not a known attribute. ${suggest(typed, attributes)}`);
    else if (spot.find(known)) attribute.error('is given twice. Keep one of them.');
    else spot.inner.push(attribute);
  }
  for (const child of element.children) {
    const known = spelled(child.name, children);
    const part = known && parts[known];
    if (!known || !part) {
      const [home] = homesOf(child.name);
      problems.error(
        { line: child.line, label: `<${child.name}>` },
        home
          ? `does not belong in <${name}>. Move it into <${home}>.`
          : `is not a known setting. ${suggest(child.name, children)}`,
      );
      continue;
    }
    const twin = part.items ? undefined : spot.find(known);
    const inner = toSpot(child, known, part, problems);
    if (twin) inner.error(`is already given on line ${twin.line}. Keep one of them.`);
    else spot.inner.push(inner);
  }
  if (element.text.trim() && !parts.text) {
    const takes = [...attributes.map((each) => `${each}="…"`), ...children.map((each) => `<${each}>`)];
    spot.error(`has text in it, which means nothing there. It takes ${takes.join(', ')}.`);
  }
  return spot;
}

type Input = Record<PropertyKey, unknown>;

/**
 * The values of the document, as the schema makes them. One that is wrong is reported, and gives way to its default or
 * its example. So there is a result even then, in which the settings can still be checked against each other.
 */
export function readValues(root: Spot, environment: Environment): WrittenSettings {
  const input = inputOf(root, VOCABULARY, environment) as Input;
  for (let isFirst = true; ; isFirst = false) {
    const { data, error } = mapper.safeParse(input);
    if (data) return data;
    for (const { path, message } of error.issues) {
      const name = String(path.at(-1));
      const { values, spot, shape } = follow(path.slice(0, -1), { values: input, spot: root, shape: VOCABULARY });
      const { example } = partsOf(variantOf(shape, values.type))[name] ?? {};
      const wrong = spot.at(name);
      if (isFirst && values[name] === undefined) spot.lacks(name, example ?? '…');
      else if (isFirst)
        wrong.error(/^[A-Z]/.test(message) ? `cannot be ${JSON.stringify(wrong.text.trim())}. ${message}` : message);
      else if (values[name] === example) throw new Error(`The schema has no example for ${name} that it accepts.`);
      values[name] = example;
    }
  }
}

/** What the schema is given for an element or attribute. */
function inputOf(spot: Spot, shape: Shape, environment: Environment): unknown {
  if (!shape.properties && !shape.oneOf) return textOf(spot, shape, environment);
  const typeSpot = shape.oneOf && spot.find('type');
  const type = typeSpot && textOf(typeSpot, {}, environment)?.toLowerCase();
  const parts = partsOf(variantOf(shape, type));
  const values: Input = { type, text: parts.text && textOf(spot, parts.text, environment) };
  for (const inner of spot.inner.filter((each) => each !== typeSpot)) {
    const part = parts[inner.name];
    if (!part) {
      const takes = Object.keys(parts).filter((name) => name !== 'type');
      inner.error(`does not apply to type="${type}", which takes ${takes.join(', ')}. Remove it.`);
    } else if (part.items) {
      values[inner.name] ??= [];
      (values[inner.name] as unknown[]).push(inputOf(inner, part.items, environment));
    } else values[inner.name] = inputOf(inner, part, environment);
  }
  return values;
}

function variantOf(shape: Shape, type: unknown): Shape {
  return shape.oneOf?.find(({ properties }) => properties?.type?.const === type) ?? shape;
}

function textOf(spot: Spot, { keepsEmpty }: Shape, environment: Environment): string | undefined {
  if (spot.text.length > MAX_VALUE_CHARACTERS) return spot.error('is over 10,000 characters long. Shorten it.');
  let isComplete = true;
  const text = spot.text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const content = environment[name];
    if (typeof content === 'string' && content.trim()) return content;
    isComplete = false;
    spot.error(`uses the environment variable ${name}, which is not set. Set it, or write the value here.`);
    return '';
  });
  return isComplete && (text.trim() || keepsEmpty) ? text.trim() : undefined;
}

interface Step {
  values: Input;
  spot: Spot;
  shape: Shape;
}

/** The element at a path that zod gives, such as `databaseLocationList, DatabaseLocation, 0, Source`. */
function follow([name, ...rest]: PropertyKey[], { values, spot, shape }: Step): Step {
  if (typeof name !== 'string') return { values, spot, shape };
  const part = partsOf(shape)[name] ?? {};
  const index = part.items ? Number(rest.shift()) : 0;
  return follow(rest, {
    values: [values[name]].flat()[index] as Input,
    spot: spot.all(name)[index] ?? spot,
    shape: part.items ?? part,
  });
}
