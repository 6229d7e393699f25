<?xml version="1.0" encoding="UTF-8"?>
<!-- For WinSW, which runs Sitemapper as a Windows service. It goes beside mapper.xml; see docs/deployment.md. -->
<service>
  <id>sitemapper</id>
  <name>Sitemapper</name>
  <description>Sitemaps and record pages for the collection</description>
  <executable>%ProgramFiles%\nodejs\node.exe</executable>
  <arguments>"%BASE%\node_modules\collection-sitemapper\dist\cli\main.js" serve</arguments>
  <workingdirectory>%BASE%</workingdirectory>
  <!-- <env name="SITEMAPPER_SOURCE_PASSWORD" value="…"/> -->
  <onfailure action="restart" delay="10 sec"/>
  <!-- It is stopped with Ctrl+C, and gives open requests 25 seconds. -->
  <stoptimeout>45 sec</stoptimeout>
  <log mode="roll-by-size"/>
</service>
