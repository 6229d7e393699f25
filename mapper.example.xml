<?xml version="1.0" encoding="UTF-8"?>
<!-- Serves the invented collection in sample/. Copy it to mapper.xml to make it yours; see docs/settings.md. -->
<SiteMapParameters>
  <!-- Where the world reaches the service. Until it is set, sitemaps are served to this machine only. -->
  <!-- <PublicUrl>https://collection.example.org</PublicUrl> -->

  <!-- The zone of the times in the records. Without it, sitemaps give the date alone. -->
  <TimeZone>Europe/London</TimeZone>

  <databaseLocationList>
    <!-- Objects: every dataset in collect.inf, only the ticked records, on the built-in page. -->
    <DatabaseLocation>
      <Name>collect</Name>
      <Location>sample/collect</Location>
      <Source type="file" path="sample/collect.xml"/>
      <Publish>
        <Require field="publish_to_web" equals="x"/>
      </Publish>
      <!-- If your records already have pages, list those instead; {0} is the record number. -->
      <!-- <RedirectUrl>https://collection.example.org/ais6/Details/collect/{0}</RedirectUrl> -->
    </DatabaseLocation>

    <!-- Books: one dataset of document.inf, on a page from a stylesheet. -->
    <DatabaseLocation>
      <Name>books</Name>
      <Location>sample/document>book</Location>
      <Source type="file" path="sample/document.xml"/>
      <Publish all="true"/>
      <StyleSheet>sample/mapper.xslt</StyleSheet>
    </DatabaseLocation>
  </databaseLocationList>

  <LogFile>mapper.txt</LogFile>
</SiteMapParameters>
