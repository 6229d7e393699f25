<?xml version="1.0" encoding="UTF-8"?>
<!-- builtin:es-document, in the envelope of Smartsite Enterprise Search. Import it to replace a named template. -->
<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns="http://smartsite.nl/namespaces/documentdata/1.0" expand-text="yes">
  <xsl:import href="parameters.xslt"/>
  <xsl:output method="xml" indent="no"/>

  <xsl:template match="/">
    <xsl:for-each select="adlibXML/recordList/*[1]">
      <documentdata>
        <version>1.0</version>
        <esdocument>
          <xsl:call-template name="fields"/>
          <xsl:call-template name="extra"/>
        </esdocument>
      </documentdata>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="fields">
    <xsl:for-each select="$view?document?*">
      <xsl:element name="{?element}">
        <xsl:choose>
          <xsl:when test="count(?values?*) = 1">{?values?1}</xsl:when>
          <xsl:otherwise><xsl:for-each select="?values?*"><value>{.}</value></xsl:for-each></xsl:otherwise>
        </xsl:choose>
      </xsl:element>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="extra"/>
</xsl:stylesheet>
