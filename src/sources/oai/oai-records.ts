import { withAdlibTwin } from '../../axiell/dublin-core.js';
import { type AdlibRecord, parsePriref, saysDeleted, type XmlElement } from '../../axiell/record.js';
import { buildRecord } from '../../axiell/record-builder.js';
import { childNamed, parseXmlTree } from '../../axiell/xml-tree.js';

const METADATA = /<((?:\w+:)?metadata)[\s>].*?(?:<\/\1>|$)/gs;

/** A record that is not well-formed, or is too large, loses its metadata, so that it does not take the rest of its page with it. */
export function parseResponse(xml: string): XmlElement {
  const parse = (text: string): XmlElement | undefined => {
    try {
      return parseXmlTree(text, 'metadata');
    } catch {
      return undefined;
    }
  };
  return (
    parse(xml) ??
    parseXmlTree(
      xml.replace(METADATA, (metadata) => (parse(metadata) ? metadata : '')),
      'metadata',
    )
  );
}

export function identifierOf(record: XmlElement): string {
  return childNamed(childNamed(record, 'header'), 'identifier')?.text.trim() ?? '';
}

/** An OAI `record` as Adlib XML. Its number is the one that ends its identifier. */
export function toAdlibRecord(record: XmlElement): AdlibRecord {
  const header = childNamed(record, 'header');
  const priref = parsePriref(/(?<!\d)\d+$/.exec(identifierOf(record))?.[0] ?? '');
  const content = unwrap(childNamed(record, 'metadata')?.children[0]);
  const fields = content?.name === 'dc' ? content.children.flatMap(withAdlibTwin) : (content?.children ?? []);
  const isDeleted = header?.attributes.status === 'deleted' || saysDeleted(content?.attributes.deleted);
  return {
    ...buildRecord(priref, childNamed(header, 'datestamp')?.text.trim(), fields),
    isDeleted,
    // A broken record is sent as an empty one.
    isUnreadable: !isDeleted && fields.length === 0,
  };
}

function unwrap(content: XmlElement | undefined): XmlElement | undefined {
  return content && /^(adlibXML|recordList)$/i.test(content.name) ? unwrap(content.children[0]) : content;
}
