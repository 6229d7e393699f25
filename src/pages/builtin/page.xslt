<?xml version="1.0" encoding="UTF-8"?>
<!-- builtin:page. It shows the fields that are named here and no others, so nothing private appears by accident. -->
<xsl:stylesheet version="3.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema"
    xmlns:page="urn:sitemapper:page"
    exclude-result-prefixes="#all" expand-text="yes">
  <xsl:output method="html" html-version="5" indent="no" include-content-type="no"/>

  <xsl:param name="priref"/>
  <xsl:param name="database"/>
  <xsl:param name="canonicalUrl"/>
  <xsl:param name="publicUrl"/>

  <xsl:variable name="record" select="/adlibXML/recordList/*[1]"/>
  <!-- The record's own fields lie in it or in its groups. A linked record is told from a group as in fields.ts. -->
  <xsl:variable name="groups" select="$record/*[*][not(@priref or @linkref or priref)]
      [not(matches(name(), 'reference$|^(part_of|parts|related|documentation)', 'i'))]
      [let $reference := name() || '.lref' return not(../*[name() = $reference])]"/>

  <xsl:template match="/">
    <xsl:variable name="titles" select="page:values('title')"/>
    <xsl:variable name="title" select="(
        $titles[1] ! string-join((page:values('lead_word')[1], .), ' '),
        page:values('object_name'), page:values('object_number'), 'Record ' || $priref)[1]"/>
    <xsl:variable name="creators" select="page:values(('creator', 'author.name', 'corporate_author'))"/>
    <xsl:variable name="date" select="(
        page:period('production.date'), page:period('dating.date'), page:values('year_of_publication'))[1]"/>
    <xsl:variable name="descriptions" select="page:values(('description', 'content.description', 'abstract', 'label.text'))"/>
    <xsl:variable name="institution" select="page:values('institution.name')[1]"/>
    <xsl:variable name="byline" select="string-join((string-join($creators, '; ')[.], $date), ' · ')"/>

    <html lang="en">
      <head>
        <meta charset="utf-8"/>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title>{string-join(($title, $institution), ' | ')}</title>
        <xsl:for-each select="($descriptions, $byline[.])[1]">
          <meta name="description" content="{substring(normalize-space(), 1, 300)}"/>
        </xsl:for-each>
        <link rel="canonical" href="{$canonicalUrl}"/>
        <link rel="stylesheet" href="{$publicUrl}/sitemapper.css"/>
      </head>
      <body>
        <main>
          <p class="kicker">{($institution, $database)[1]}</p>
          <h1>{$title}</h1>
          <xsl:if test="$byline"><p class="byline">{$byline}</p></xsl:if>
          <xsl:for-each select="$descriptions"><p class="description">{.}</p></xsl:for-each>
          <dl>
            <xsl:sequence select="
                page:row('Other titles', tail($titles)),
                page:row('Object name', page:values('object_name')),
                page:row('Category', page:values('object_category')),
                page:row('Place', page:values(('production.place', 'place_of_publication'))),
                page:row('Publisher', page:values('publisher')),
                page:row('Material', page:values('material')),
                page:row('Technique', page:values('technique')),
                page:row('Dimensions', page:dimensions()),
                page:row('Subject', page:values('content.subject')),
                page:row('Level', page:values('description_level')),
                page:row('Collection', page:values('collection')),
                page:row('Credit line', page:values('credit_line')),
                page:row('ISBN', page:values('isbn')),
                page:row('Shelf mark', page:values('shelf_mark')),
                page:row('Object number', page:values('object_number')),
                page:row('Record number', $priref)"/>
          </dl>
        </main>
      </body>
    </html>
  </xsl:template>

  <xsl:function name="page:row" as="element()?">
    <xsl:param name="label" as="xs:string"/>
    <xsl:param name="values" as="xs:string*"/>
    <xsl:if test="exists($values)">
      <div><dt>{$label}</dt><xsl:for-each select="$values"><dd>{.}</dd></xsl:for-each></div>
    </xsl:if>
  </xsl:function>

  <xsl:function name="page:occurrences" as="element()*">
    <xsl:param name="field" as="xs:string"/>
    <xsl:variable name="ungrouped" select="$record/*[name() = $field][not(*[name() = $field])]"/>
    <!-- Any linked record may have these two, so they count only in a group that is named after them. -->
    <xsl:variable name="groupName" select="(map { 'title': 'tit', 'description': 'schr|scr' }($field), '.')[1]"/>
    <xsl:sequence select="if ($ungrouped) then $ungrouped else $groups[matches(name(), $groupName, 'i')]/*[name() = $field]"/>
  </xsl:function>

  <xsl:function name="page:values" as="xs:string*">
    <xsl:param name="fields" as="xs:string*"/>
    <xsl:sequence select="distinct-values($fields ! page:occurrences(.)[not(matches(@lang, '^(neutral|[1-9]\d*)$'))] ! page:text(.))"/>
  </xsl:function>

  <!-- Of a linked record only the term or name is taken: the rest of it may be private. -->
  <xsl:function name="page:text" as="xs:string?">
    <xsl:param name="field" as="element()?"/>
    <xsl:variable name="translations" select="$field/(value, text)[normalize-space()]"/>
    <xsl:sequence select="
        if ($translations) then page:text(($translations[@lang = '0' or starts-with(@lang, 'en')],
            $translations[not(@lang = 'neutral')], $translations)[1])
        else if ($field/(term, name)) then page:text(($field/term, $field/name)[1])
        else if ($field/*[not(self::highlight)]) then ()
        else replace(string($field), '^\s+|\s+$', '')[not(. = ('', '-', '0000'))]"/>
  </xsl:function>

  <xsl:function name="page:period" as="xs:string?">
    <xsl:param name="field" as="xs:string"/>
    <xsl:variable name="ends" select="page:values($field || '.start')[1], page:values($field || '.end')[1]"/>
    <xsl:sequence select="string-join(distinct-values($ends), '–')[.]"/>
  </xsl:function>

  <!-- A value's type and unit are those at the same position, in its group or in an unstructured record. -->
  <xsl:function name="page:dimensions" as="xs:string*">
    <xsl:for-each select="page:occurrences('dimension.value')[page:text(.)]">
      <xsl:variable name="position" select="count(preceding-sibling::dimension.value) + 1"/>
      <xsl:sequence select="string-join((
          page:text(../dimension.type[$position]), page:text(.), page:text(../dimension.unit[$position])), ' ')"/>
    </xsl:for-each>
  </xsl:function>
</xsl:stylesheet>
