import iconv from 'iconv-lite';
import t from 'tap';
import { readXmlRecords } from '#dist/axiell/xml-records.js';
import { createDecoder } from '#dist/platform/encoding.js';
import { exportXml, record, span } from '../support/files.js';

async function read(content, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  async function* chunks() {
    const decoder = createDecoder(bytes);
    for (let at = 0; at < bytes.length; at += chunkSize) yield decoder.write(bytes.subarray(at, at + chunkSize));
    yield decoder.end() ?? '';
  }
  const records = [];
  for await (const batch of readXmlRecords(chunks())) records.push(...batch);
  return records;
}

const titleOf = async (content) => (await read(content))[0].element.text;

t.test('the number is the attribute, else the own priref child, wherever a linked record has one', async (t) => {
  const records = await read(
    exportXml([
      '<record priref="5"><priref>6</priref></record>',
      '<record><part><priref>99</priref><record priref="98"/></part><priref>7</priref><priref>7</priref></record>',
      '<record><priref>\n <highlight>8</highlight>\n</priref></record>',
      '<record><part><priref>97</priref></part></record>',
      '<record priref="0"/>',
      '<record priref="9" deleted="True"/>',
    ]),
  );
  t.strictSame(
    records.map(({ priref }) => priref),
    [5, 7, 8, undefined, undefined, 9],
  );
  t.strictSame(
    records.map(({ isDeleted }) => isDeleted),
    [false, false, false, false, false, true],
  );
});

t.test('a record is the same slice of the input wherever the chunks are cut', async (t) => {
  const records = [
    '<record priref="1" note="a>b">\r\n<title>Één 😀 &amp; <![CDATA[<record>]]></title></record>',
    '<record priref="2"/>',
  ];
  const xml = `\ufeff<?xml version="1.0"?>\r\n${exportXml([...records, record(3, 'a&#11;b')])}\r\n`;
  for (const size of [1, 2, 3, 5, 7, 64]) {
    t.strictSame(
      (await read(xml, size)).map((each) => each.xml),
      [...records, record(3, 'a b')],
      `chunks of ${size}`,
    );
  }
});

t.test('encodings are told by their bytes first and their declaration second', async (t) => {
  const title = 'Café „Fuß“ €5';
  const saved = (declared, encoding, addBOM) =>
    iconv.encode(`<?xml version="1.0" encoding="${declared}"?>${exportXml([record(1, title)])}`, encoding, { addBOM });
  t.equal(await titleOf(saved('utf-8', 'utf-16le', true)), title);
  t.equal(await titleOf(saved('utf-16', 'utf-16be', false)), title);
  t.equal(await titleOf(saved('utf-16', 'utf-8')), title);
  t.equal(await titleOf(saved('ISO-8859-1', 'windows-1252')), title);
  t.equal(await titleOf(saved('windows-1252', 'utf-8')), title);
  t.equal(await titleOf(saved('windows-1250', 'windows-1250')), title);
  const [before, after] = exportXml([record(1, 'é@')]).split('@');
  t.equal(await titleOf(Buffer.concat([Buffer.from(before), Buffer.from([0xeb]), Buffer.from(after)])), 'éë');
});

t.test('an illegal character fails neither its record nor the file', async (t) => {
  for (const illegal of ['\x0b', '&#11;', '&#x1F;', '&#0;', '\0', '\uffff', '&#xD800;', '&#99999999;']) {
    t.equal(await titleOf(exportXml([record(1, `a${illegal}b`)])), 'a b', JSON.stringify(illegal));
  }
  t.equal(await titleOf(exportXml([record(1, '&#xD83D;&#xDE00;&#233;')])), '😀é');
});

t.test('a record takes the namespace declarations that it needs along', async (t) => {
  const records = await read(
    `<adlibXML xmlns:xsi="urn:x"><recordList>${record(1, '<a xsi:nil="true"/>')}${record(2, '')}</recordList></adlibXML>`,
  );
  t.strictSame(
    records.map(({ xml }) => xml),
    ['<record xmlns:xsi="urn:x" priref="1"><a xsi:nil="true"/></record>', record(2, '')],
  );
});

t.test('a response without hits is empty, and one with an error is refused', async (t) => {
  t.strictSame(await read('<adlibXML><diagnostic><hits>7</hits><error>\r\n</error></diagnostic></adlibXML>'), []);
  await t.rejects(
    read('<adlibXML><diagnostic><error><message>No access</message></error></diagnostic></adlibXML>'),
    /error response: No access/,
  );
});

t.test('no beginning of a file passes for a whole one', async (t) => {
  const xml = exportXml([1, 2]);
  const lengths = [...Array(xml.length).keys()];
  const accepted = await Promise.all(
    lengths.map((length) =>
      read(xml.slice(0, length)).then(
        () => [length],
        () => [],
      ),
    ),
  );
  t.strictSame(accepted.flat(), []);
});

t.test('other things are refused with the cause', async (t) => {
  await t.rejects(read('<html><body>Log in</body></html>'), /begins with <html>/);
  await t.rejects(read('priref;title\n1;Chair'), /not XML/);
  await t.rejects(read('<adlibXML><record priref="1"/></adlibXML>'), /outside <recordList>/);
  await t.rejects(read(exportXml([record(1, '\n<a></b>')])), /line 2/);
  await t.rejects(read(exportXml([record(1, '<a>'.repeat(200))])), /nested over 100/);
  await t.rejects(read(exportXml([record(1, 'x'.repeat(17_000_000))])), /over 16 MB/);
  await t.rejects(read(`<!DOCTYPE a [<!ENTITY x "y">]>${exportXml([record(1, '&x;')])}`), /undefined entity/);
});

t.test('a mistake that the parser notices far later is reported where it begins', async (t) => {
  const others = (fields) => span(3, 40).map((priref) => record(priref, `\r\n${fields}\r\n`));
  for (const [mistake, reason, later = '<title>Jug</title>'] of [
    [record(2, '<title>Smith & Sons</title>'), /bare &.*\(line 4, column 33\)/],
    [record(2, '<title>R&D</title>'), /bare &.*\(line 4,/, '<title>Jug; &amp; lid</title>'],
    [record(2, '<title>R&</title>'), /bare &.*\(line 4,/],
    [record(2, '<a href="?a=1&b=2"/>'), /bare &.*\(line 4,/],
    [record(2, '<!-- & --><a><![CDATA[ & <b> ]]></a>\n<a b=">&amp;">&#38;</a>\n&'), /bare &.*\(line 6, column 1\)/],
    ['& more', /bare &.*\(line 4, column 1\)/],
    [record(2, '<!-- check this'), /comment is not closed.*\(line 4, column 20\)/],
    ['<!-- check this', /comment is not closed.*\(line 4,/, '<!-- fine -->'],
    [record(2, '<title><![CDATA[Jug</title>'), /CDATA section is not closed.*\(line 4,/],
    [
      record(2, '<title><![CDATA[Jug</title>'),
      /CDATA section is not closed.*\(line 4,/,
      '<title><![CDATA[a]]></title>',
    ],
    [record(2, '<title>Who<?a</title>'), /processing instruction name \(line 4,/],
    [record(2, '<?note '), /<\? is not closed.*\(line 4,/],
    [record(2, '<title lang="nl>a\nb\nc</title>'), /quote in <title> is not closed.*\(line 4,/],
    [record(2, '<title>a\n<b/>\n<c>d</c>\n'), /<title> is not closed \(line 4, column 20\)/],
    [record(2, '<title>a\n</titel>'), /<\/titel> stands where <\/title> should \(line 5,/],
    ['<record priref="2">', /<record> is not closed \(line 4,/],
  ]) {
    const xml = `\n\n${exportXml([1, mistake, ...others(later)])}`;
    for (const size of [7, 65_536]) await t.rejects(read(xml, size), reason, `${mistake} in chunks of ${size}`);
  }
});

t.test('in a large file such a mistake is not taken for a record that is too long', async (t) => {
  const rest = span(3, 19).map((priref) => record(priref, 'x'.repeat(1_000_000)));
  for (const [mistake, reason] of [
    [record(2, 'Smith & Sons'), /bare &.*\(line 2,/],
    ['<record priref="2">', /<record> is not closed \(line 2,/],
  ])
    await t.rejects(read(exportXml([1, mistake, ...rest]), 4_000_000), reason);
});

t.test('a file that is only cut off is not said to have a mistake', async (t) => {
  const xml = exportXml([1, record(2, '<a b="c &amp; d">e &amp; f<![CDATA[<p>g</p>]]><!-- h --></a>')]);
  const reasons = new Set();
  for (const length of span(1, xml.length - 1))
    await read(xml.slice(0, length)).catch(({ message }) => reasons.add(message.replace(/ \(line.*/, '')));
  t.strictSame([...reasons], ['it ends before its last tag']);
});
