import { readFileSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import SaxonJS from 'saxon-js';
import { recordDocument } from '../../axiell/record.js';
import { parseXmlResponse } from '../../axiell/xml-records.js';
import type { ShownField } from '../../domain/shown-fields.js';
import { rememberRecent } from '../../platform/caches.js';
import { messageOf } from '../../platform/errors.js';
import { spellAsOnDisk } from '../../platform/files/disk.js';
import { isInside, type PathMap } from '../../platform/files/paths.js';
import { type ViewContext, viewOf } from '../pages/view/record-view.js';
import type { CompiledStylesheet } from './compile.js';
import { locate, readXmlText } from './files.js';

/** What one page is made from. */
export interface PageInput {
  /** The `record` element. */
  xml: string;
  parameters: Record<string, string | string[]>;
  relativesXml?: string;
  /** The fields are JSON, since so many objects are slow to copy to a thread, and the same for every page. */
  view?: Omit<ViewContext, 'fields'> & { fieldsJson: string };
}

export interface Task extends PageInput {
  stylesheetId: string;
  /** Sent only when the worker has asked for it. */
  stylesheet?: CompiledStylesheet;
  pathMaps: PathMap[];
}

export type Outcome = ({ body: string; contentType: string } | { failure: string }) & {
  /** The files that `document()` asked for, found or not. */
  documents: string[];
};

interface ProgramNode {
  N: string;
  C?: ProgramNode[];
  name?: string;
  value?: string;
}

interface Loaded {
  program: ProgramNode;
  folders: string[];
  output: Record<string, string | undefined>;
}

const stylesheets = new LRUCache<string, Loaded>({ max: 20 });
const fieldsIn = rememberRecent((json): ShownField[] => JSON.parse(json));

SaxonJS.getPlatform().writeFileSync = () => {
  throw new SaxonJS.XError('xsl:result-document cannot write files: a stylesheet gives one page', 'SXJS0002');
};

export default function transform(task: Task): Outcome | 'send the stylesheet' {
  if (task.stylesheet) stylesheets.set(task.stylesheetId, load(task.stylesheet));
  const stylesheet = stylesheets.get(task.stylesheetId);
  if (!stylesheet) return 'send the stylesheet';
  const { program, folders, output } = stylesheet;

  const documents: string[] = [];
  // Saxon reads every document and text through this function, so nothing is fetched and nothing else is opened.
  SaxonJS.getPlatform().readFile = (uri) => {
    try {
      const file = locate(String(uri), folders[0] ?? '', task.pathMaps);
      const isMappedUrl = !String(uri).startsWith('file:');
      if (!isMappedUrl && !folders.some((folder) => isInside(folder, file)))
        throw new Error("it is outside the stylesheet's folder");
      documents.push(file);
      return readXmlText(readFileSync(spellAsOnDisk(file)));
    } catch (error) {
      throw new SaxonJS.XError(`Cannot read ${uri}: ${messageOf(error)}`, 'FODC0002');
    }
  };

  try {
    const sourceText = recordDocument(task.xml);
    const { principalResult } = SaxonJS.transform({
      stylesheetInternal: program,
      sourceText,
      stylesheetParams: {
        ...task.parameters,
        ...(task.relativesXml && { relatives: elementOf(task.relativesXml) }),
        viewJson: task.view ? viewJsonOf(sourceText, task.view) : '',
      },
      destination: 'serialized',
      deliverMessage() {},
    });
    // XSLT 1.0 had to write the HTML5 doctype by hand, and now gets Saxon's as well.
    const body = (principalResult ?? '').replace(/^\s*(<!DOCTYPE html>\s*){2}/i, '$1');
    return { body, contentType: contentTypeOf(output, body), documents };
  } catch (error) {
    // The line numbers that Saxon gives at run time are not those of the files.
    return { failure: messageOf(error), documents };
  }
}

function load({ program: json, folders }: CompiledStylesheet): Loaded {
  const program: ProgramNode = JSON.parse(json);
  return { program, folders, output: outputOf(program) };
}

function elementOf(xml: string): object {
  return SaxonJS.XPath.evaluate('parse-xml($xml)/*', null, { params: { xml } });
}

function viewJsonOf(document: string, context: NonNullable<PageInput['view']>): string {
  const [record] = parseXmlResponse(document).records;
  return JSON.stringify(record && viewOf(record.element, { ...context, fields: fieldsIn(context.fieldsJson) }));
}

/** The attributes of `xsl:output`, as the compiler merged them from all modules. */
function outputOf(program: ProgramNode): Record<string, string | undefined> {
  const properties = program.C?.find(({ N, name }) => N === 'output' && !name)?.C ?? [];
  return Object.fromEntries(properties.map(({ name, value }) => [name, value]));
}

const MEDIA_TYPES: Record<string, string> = {
  html: 'text/html',
  xhtml: 'text/html',
  xml: 'application/xml',
  text: 'text/plain',
  json: 'application/json',
};
const HTML_START = /^\s*(?:<[?!][^>]*>\s*)*<html[\s>]/i;

/** Follows `xsl:output`. Without a method, XSLT takes a result that begins with `html` for HTML. */
export function contentTypeOf(output: Record<string, string | undefined>, body: string): string {
  const declared = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(output['media-type'] ?? '')?.[1];
  const method = output.method ?? (HTML_START.test(body) ? 'html' : 'xml');
  return `${declared ?? MEDIA_TYPES[method] ?? 'text/plain'}; charset=utf-8`;
}
